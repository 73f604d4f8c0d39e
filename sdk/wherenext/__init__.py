"""Location fixes to a timeline and a forecast, on the device."""
