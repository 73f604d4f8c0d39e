package com.example.wherenext

import android.Manifest.permission.ACCESS_COARSE_LOCATION
import android.Manifest.permission.ACCESS_FINE_LOCATION
import android.Manifest.permission.POST_NOTIFICATIONS
import android.app.Activity
import android.app.AlertDialog
import android.content.Intent
import android.content.pm.PackageManager
import android.os.Bundle
import android.widget.Button
import android.widget.TextView
import java.io.IOException
import java.time.OffsetDateTime
import java.time.format.DateTimeFormatter
import kotlin.math.roundToInt
import org.json.JSONArray
import org.json.JSONObject

/** Shows the forecast, and lets the person start, stop, export and forget. */
class MainActivity : Activity() {
    private val text by lazy { findViewById<TextView>(R.id.forecast) }
    private val service by lazy { Intent(this, TrackingService::class.java) }

    override fun onCreate(savedInstanceState: Bundle?) {
        super.onCreate(savedInstanceState)
        setContentView(R.layout.main)
        onClick(R.id.start) {
            requestPermissions(arrayOf(ACCESS_FINE_LOCATION, ACCESS_COARSE_LOCATION, POST_NOTIFICATIONS), 0)
        }
        onClick(R.id.stop) { stopService(service) }
        onClick(R.id.export) {
            val save = Intent(Intent.ACTION_CREATE_DOCUMENT).addCategory(Intent.CATEGORY_OPENABLE)
            startActivityForResult(save.setType("application/json").putExtra(Intent.EXTRA_TITLE, "wherenext.json"), 0)
        }
        onClick(R.id.forget) {
            AlertDialog.Builder(this)
                .setMessage(R.string.forget_question)
                .setPositiveButton(R.string.forget) { _, _ -> refresh { it.forgetEverything() } }
                .setNegativeButton(android.R.string.cancel, null)
                .show()
        }
    }

    override fun onStart() {
        super.onStart()
        refresh()
    }

    // Started while the app is in sight, the service keeps the location without the background permission.
    override fun onRequestPermissionsResult(requestCode: Int, permissions: Array<out String>, results: IntArray) {
        if (checkSelfPermission(ACCESS_FINE_LOCATION) == PackageManager.PERMISSION_GRANTED) {
            startForegroundService(service)
        } else {
            text.setText(R.string.needs_location)
        }
    }

    override fun onActivityResult(requestCode: Int, resultCode: Int, data: Intent?) {
        val file = data?.data ?: return
        refresh { engine -> contentResolver.openOutputStream(file)?.use { it.write(engine.export().toByteArray()) } }
    }

    private fun onClick(button: Int, action: () -> Unit) {
        findViewById<Button>(button).setOnClickListener { action() }
    }

    /** Does a job on the worker's thread, and then shows the forecast or what went wrong. */
    private fun refresh(job: (WhereNext) -> Unit = {}) {
        Worker.thread.execute {
            val shown = try {
                describe(Worker.engine(this).also(job).forecast())
            } catch (error: WhereNextException) {
                error.message
            } catch (error: IOException) {
                error.message
            }
            runOnUiThread { text.text = shown }
        }
    }

    private fun describe(forecast: JSONObject): String {
        val current = forecast.optJSONObject("current") ?: return getString(R.string.no_history)
        val ends = OffsetDateTime.parse(forecast.getJSONObject("ends_at").getString("median"))
        return getString(
            R.string.forecast,
            if (current.isNull("type")) getString(R.string.no_data) else current.getString("type"),
            ends.format(DateTimeFormatter.ofPattern("EEE HH:mm")),
            describe(forecast.getJSONArray("events")),
            describe(forecast.getJSONArray("places")),
        )
    }

    private fun describe(guesses: JSONArray): String = guesses.objects().take(3).joinToString { guess ->
        val value = if (guess.isNull("value")) getString(R.string.somewhere_new) else guess.getString("value")
        "$value ${(100 * guess.getDouble("probability")).roundToInt()}%"
    }
}
