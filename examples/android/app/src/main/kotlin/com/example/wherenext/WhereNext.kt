package com.example.wherenext

import com.chaquo.python.PyException
import com.chaquo.python.PyObject
import com.chaquo.python.Python
import java.io.Closeable
import java.io.File
import org.json.JSONArray
import org.json.JSONObject

/** A refused call. The message starts with its kind, such as `InputError` or `StateError`, and names the cause. */
class WhereNextException(cause: PyException) : RuntimeException(cause.message, cause)

/**
 * One person's timeline and forecasts. Start Python first. Calls block, so keep them off the main thread.
 *
 * Times go in as Unix seconds and come out in ISO 8601. Answers have the fields of the Python API.
 */
class WhereNext(state: File, zone: String, bundle: File? = null, venues: File? = null) : Closeable {
    private val bridge: PyObject = explained {
        val options = json("state" to state.path, "tz" to zone, "bundle" to bundle?.path, "venues" to venues?.path)
        Python.getInstance().getModule("wherenext.bridge").callAttr("Bridge", options)
    }

    /** An accuracy of 0 is unknown. */
    fun addFix(time: Double, lat: Double, lon: Double, accuracyM: Double = 0.0) {
        explained { bridge.callAttr("add_fix", time, lat, lon, accuracyM) }
    }

    fun addFixes(times: DoubleArray, lats: DoubleArray, lons: DoubleArray, accuraciesM: DoubleArray? = null) {
        explained { bridge.callAttr("add_fixes", times, lats, lons, accuraciesM) }
    }

    fun addVisit(start: Double, end: Double? = null, place: String? = null, type: String? = null) {
        call("add_visit", "start" to start, "end" to end, "place" to place, "type" to type)
    }

    fun addTrip(start: Double, end: Double? = null, mode: String) {
        call("add_trip", "start" to start, "end" to end, "mode" to mode)
    }

    /** In how many seconds another fix is worth its battery. */
    fun nextFixS(): Double = explained { bridge.callAttr("next_fix_s").toDouble() }

    /** The arrivals, departures and finished events since the last call, each with a `topic` and an `event`. */
    fun takeNews(): List<JSONObject> = objects(explained { bridge.callAttr("take_news").toString() })

    fun forecast(now: Double? = null) = JSONObject(call("forecast", "now" to now))

    fun timeline(): List<JSONObject> = objects(call("timeline"))

    fun places(): List<JSONObject> = objects(call("places"))

    /** An empty text removes a label. */
    fun labelPlace(place: String, name: String? = null, type: String? = null, category: String? = null) {
        call("label_place", "place" to place, "name" to name, "type" to type, "category" to category)
    }

    fun labelVisit(event: Long, purpose: String? = null, mood: String? = null, company: String? = null) {
        call("label_visit", "event" to event, "purpose" to purpose, "mood" to mood, "company" to company)
    }

    fun forgetPlace(place: String) {
        call("forget", "place" to place)
    }

    fun forgetTime(start: Double?, end: Double?) {
        call("forget", "start" to start, "end" to end)
    }

    fun forgetEverything() {
        call("forget", "everything" to true)
    }

    /** All that is stored of the person, as JSON. */
    fun export(): String = call("export")

    /** `null` keeps everything. */
    fun setRetention(days: Double?) {
        call("set_retention", "days" to days)
    }

    fun setTimezone(zone: String) {
        call("set_timezone", "tz" to zone)
    }

    /** Any other method of the Python `Engine`, with its keywords. The answer is JSON. */
    fun call(method: String, vararg arguments: Pair<String, Any?>): String =
        explained { bridge.callAttr("call", method, json(*arguments)).toString() }

    override fun close() {
        explained { bridge.callAttr("close") }
    }
}

private fun json(vararg fields: Pair<String, Any?>): String =
    JSONObject().apply { for ((name, value) in fields) put(name, value ?: JSONObject.NULL) }.toString()

private fun objects(json: String): List<JSONObject> = JSONArray(json).objects()

fun JSONArray.objects(): List<JSONObject> = List(length()) { getJSONObject(it) }

private fun <T> explained(call: () -> T): T =
    try {
        call()
    } catch (error: PyException) {
        throw WhereNextException(error)
    }
