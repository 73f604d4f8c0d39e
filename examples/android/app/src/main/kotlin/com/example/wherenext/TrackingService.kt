package com.example.wherenext

import android.app.ForegroundServiceStartNotAllowedException
import android.app.Notification
import android.app.NotificationChannel
import android.app.NotificationManager
import android.app.PendingIntent
import android.app.Service
import android.content.Intent
import android.content.pm.ServiceInfo
import android.location.Location
import android.location.LocationListener
import android.location.LocationManager
import android.location.LocationRequest
import android.os.IBinder

/** Feeds the engine while the app is out of sight, and takes each fix only as soon as the engine asks for it. */
class TrackingService : Service() {
    private val locations by lazy { getSystemService(LocationManager::class.java) }
    private val notifications by lazy { getSystemService(NotificationManager::class.java) }
    private val listener = LocationListener { onFix(it) }

    // Both belong to the main thread.
    private var running = false
    private var intervalS = 0L

    override fun onBind(intent: Intent?): IBinder? = null

    override fun onStartCommand(intent: Intent?, flags: Int, startId: Int): Int {
        val title = getString(R.string.tracking)
        notifications.createNotificationChannel(NotificationChannel(CHANNEL, title, NotificationManager.IMPORTANCE_LOW))
        // When the system restarts the service from the background, it may refuse it the location.
        try {
            startForeground(NOTIFICATION, notification(null), ServiceInfo.FOREGROUND_SERVICE_TYPE_LOCATION)
            running = true
            follow(FIRST_INTERVAL_S)
        } catch (refused: SecurityException) {
            stopSelf()
        } catch (refused: ForegroundServiceStartNotAllowedException) {
            stopSelf()
        }
        return START_STICKY
    }

    override fun onDestroy() {
        running = false
        locations.removeUpdates(listener)
        super.onDestroy()
    }

    /** Runs on the worker's thread. The system keeps the phone awake until it returns. */
    private fun onFix(fix: Location) {
        try {
            val engine = Worker.engine(this)
            engine.addFix(fix.time / 1000.0, fix.latitude, fix.longitude, fix.accuracy.toDouble())
            val waitS = engine.nextFixS().toLong()
            mainExecutor.execute { follow(waitS) }
            for (news in engine.takeNews()) {
                val type = news.getJSONObject("event").getString("type")
                when (news.getString("topic")) {
                    "arrival" -> show(getString(R.string.arrived, type))
                    "departure" -> show(getString(R.string.left, type))
                }
            }
        } catch (error: WhereNextException) {
            show(error.message) // Such as a full disk. The next fix is tried all the same.
        }
    }

    /** A request with the same listener replaces the last one, and counts its interval from the last fix. */
    private fun follow(waitS: Long) {
        if (!running || waitS == intervalS) return
        intervalS = waitS
        val fused = LocationManager.FUSED_PROVIDER
        val provider = if (locations.hasProvider(fused)) fused else LocationManager.GPS_PROVIDER
        val request = LocationRequest.Builder(waitS * 1000)
            .setMinUpdateIntervalMillis(waitS * 1000 / 2)
            .setQuality(LocationRequest.QUALITY_HIGH_ACCURACY)
            .build()
        locations.requestLocationUpdates(provider, request, Worker.thread, listener)
    }

    private fun show(text: String?) {
        mainExecutor.execute { if (running) notifications.notify(NOTIFICATION, notification(text)) }
    }

    private fun notification(text: String?): Notification {
        val open = Intent(this, MainActivity::class.java)
        return Notification.Builder(this, CHANNEL)
            .setSmallIcon(android.R.drawable.ic_menu_mylocation)
            .setContentTitle(getString(R.string.tracking))
            .setContentText(text)
            .setContentIntent(PendingIntent.getActivity(this, 0, open, PendingIntent.FLAG_IMMUTABLE))
            .setVisibility(Notification.VISIBILITY_SECRET)
            .setOngoing(true)
            .build()
    }

    private companion object {
        const val CHANNEL = "tracking"
        const val NOTIFICATION = 1
        const val FIRST_INTERVAL_S = 60L
    }
}
