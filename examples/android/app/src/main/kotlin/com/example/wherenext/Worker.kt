package com.example.wherenext

import android.content.Context
import com.chaquo.python.Python
import com.chaquo.python.android.AndroidPlatform
import java.io.File
import java.util.TimeZone
import java.util.concurrent.Executor
import java.util.concurrent.Executors

/** The process's one engine, as a state has one writer, and the thread that all its calls run on. */
object Worker {
    val thread: Executor = Executors.newSingleThreadExecutor()

    private var opened: WhereNext? = null
    private var zone = ""

    /** Call it on [thread]. The engine is never closed: Android kills a process unwarned, which the state survives. */
    fun engine(context: Context): WhereNext {
        val current = TimeZone.getDefault().id
        val engine = opened ?: open(context.applicationContext, current).also { opened = it }
        if (current != zone) engine.setTimezone(current)
        zone = current
        return engine
    }

    private fun open(context: Context, zone: String): WhereNext {
        System.loadLibrary("LiteRt")
        if (!Python.isStarted()) Python.start(AndroidPlatform(context))
        // Neither a cloud backup nor a move to a new phone copies this folder.
        return WhereNext(File(context.noBackupFilesDir, "wherenext.db"), zone)
    }
}
