<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="app_name">wherenext</string>
    <string name="start">Start</string>
    <string name="stop">Stop</string>
    <string name="export">Export my data</string>
    <string name="forget">Forget everything</string>
    <string name="forget_question">Erase the whole timeline for good?</string>
    <string name="tracking">Keeping your timeline on this phone</string>
    <string name="arrived">Arrived: %1$s</string>
    <string name="left">Left: %1$s</string>
    <string name="needs_location">Stays can only be found with precise location.</string>
    <string name="no_history">No stay or trip yet. A stay takes a quarter of an hour.</string>
    <string name="forecast">Now: %1$s\nUntil about: %2$s\nNext: %3$s\nNext place: %4$s</string>
    <string name="no_data">no data</string>
    <string name="somewhere_new">somewhere new</string>
</resources>
