"""Where simulated people live: real positions and time zones, with rough figures for how people get about."""

from typing import NamedTuple


class City(NamedTuple):
    zone: str
    lat: float
    lon: float
    sprawl: float  # Scales everyday distances.
    drivers: float  # The share of people who have a car.
    cyclists: float
    late_h: float = 0.0  # How much later than elsewhere the day runs.


CITIES = (
    City("America/Anchorage", 61.20, -149.85, 1.3, 0.90, 0.05),
    City("America/Vancouver", 49.24, -123.05, 1.0, 0.70, 0.10),
    City("America/Los_Angeles", 34.05, -118.25, 1.5, 0.90, 0.04),
    City("America/Denver", 39.74, -104.99, 1.4, 0.90, 0.08),
    City("America/Chicago", 41.88, -87.72, 1.1, 0.75, 0.05),
    City("America/Toronto", 43.72, -79.40, 1.0, 0.70, 0.06),
    City("America/New_York", 40.72, -73.92, 0.7, 0.35, 0.05, 0.5),
    City("America/Sao_Paulo", -23.55, -46.63, 0.9, 0.50, 0.03),
    City("Europe/London", 51.51, -0.10, 0.8, 0.50, 0.10, 0.25),
    City("Europe/Amsterdam", 52.09, 5.12, 0.8, 0.55, 0.60),
    City("Europe/Madrid", 40.42, -3.70, 0.7, 0.55, 0.03, 1.0),
    City("Europe/Zurich", 47.38, 8.54, 0.9, 0.60, 0.20, -0.5),
    City("Europe/Helsinki", 65.01, 25.50, 1.1, 0.75, 0.30, -0.25),
    City("Africa/Nairobi", -1.29, 36.82, 0.9, 0.30, 0.03, -0.5),
    City("Asia/Kolkata", 12.97, 77.59, 0.8, 0.50, 0.08, 0.75),
    City("Asia/Shanghai", 30.66, 104.07, 0.8, 0.40, 0.30),
    City("Asia/Tokyo", 35.69, 139.65, 0.8, 0.35, 0.30, 0.5),
    City("Australia/Adelaide", -34.93, 138.62, 1.3, 0.90, 0.05),
    City("Pacific/Auckland", -36.90, 174.78, 1.2, 0.85, 0.04),
)
