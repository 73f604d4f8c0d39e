import org.jetbrains.kotlin.gradle.dsl.JvmTarget

plugins {
    id("com.android.application")
    id("org.jetbrains.kotlin.android")
    id("com.chaquo.python")
}

android {
    namespace = "com.example.wherenext"
    compileSdk = 36

    defaultConfig {
        applicationId = "com.example.wherenext"
        minSdk = 31 // For the platform's own fused location provider, which needs no Play services.
        targetSdk = 36
        versionCode = 1
        versionName = "1.0"
        ndk { abiFilters += listOf("arm64-v8a", "x86_64") }
    }

    compileOptions {
        sourceCompatibility = JavaVersion.VERSION_17
        targetCompatibility = JavaVersion.VERSION_17
    }
}

kotlin { compilerOptions { jvmTarget.set(JvmTarget.JVM_17) } }

chaquopy {
    defaultConfig {
        version = "3.11"
        pip { install("-r", "requirements.txt") }
    }
    // The SDK comes as source. Given to pip, it would bring Numba and the LiteRT wheel, which have no Android build,
    // and `--no-deps` would also leave out the native libraries that NumPy needs.
    sourceSets {
        getByName("main") {
            srcDir("../../../sdk")
            exclude("**/__pycache__/**", "wherenext/cli/**")
        }
    }
}

dependencies {
    // Only its libLiteRt.so is used. Its dependencies are left out, with any permissions that they ask for.
    runtimeOnly("com.google.ai.edge.litert:litert:2.4.1") { isTransitive = false }
}
