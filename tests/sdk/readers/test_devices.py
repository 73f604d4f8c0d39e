from sdk.readers.samples import HOME, WORK, Point, assert_fixes, minute, plain_csv, record, records, write
from wherenext.readers import read

DAY_MIN = 1440


def commuting(first_day, last_day):
    minutes = range(first_day * DAY_MIN, last_day * DAY_MIN, 60)
    return [Point(minute(number), *(WORK if 60 < number % DAY_MIN < 600 else HOME)) for number in minutes]


def left_at_home(first_day, last_day):
    return [Point(minute(number + 1), *HOME) for number in range(first_day * DAY_MIN, last_day * DAY_MIN, 30)]


def account(folder, *devices):
    items = [record(point, deviceTag=-tag) for tag, points in enumerate(devices) for point in points]
    return write(folder, records(items))


def test_the_device_that_moves_is_followed_though_another_reports_more(tmp_path):
    history = read(account(tmp_path, left_at_home(0, 3), commuting(0, 3)))
    assert_fixes(history, commuting(0, 3))
    assert history.skipped == {"from a device that was not carried": len(left_at_home(0, 3))}


def test_a_replaced_phone_hands_over_to_the_new_one(tmp_path):
    assert_fixes(read(account(tmp_path, commuting(0, 4), commuting(4, 6), left_at_home(0, 6))), commuting(0, 6))


def test_an_old_phone_that_stays_on_in_a_drawer_is_dropped_from_then_on(tmp_path):
    fixes = read(account(tmp_path, commuting(0, 4) + left_at_home(4, 8), commuting(4, 8))).fixes
    assert sorted(fixes.time[fixes.lon == WORK[1]]) == [p.unix for p in commuting(0, 8) if p.lon == WORK[1]]
    assert not set(fixes.time) & {point.unix for point in left_at_home(5, 8)}


def test_a_successor_is_kept_though_it_has_not_moved_yet(tmp_path):
    day = commuting(0, 1)
    assert_fixes(read(account(tmp_path, day[:5], day[5:9])), day[:9])


def test_a_tablet_does_not_stand_in_for_a_phone_that_is_silent_for_a_day(tmp_path):
    phone = commuting(0, 2) + commuting(3, 5)
    assert_fixes(read(account(tmp_path, left_at_home(0, 5), phone)), phone)


def test_jumps_to_a_mast_are_not_movement(tmp_path):
    tablet = [p if row % 4 < 2 else Point(p.at, -34.93, -56.15, 2500) for row, p in enumerate(left_at_home(0, 3))]
    assert_fixes(read(account(tmp_path, tablet, commuting(0, 3))), commuting(0, 3))


def test_when_nothing_moves_the_phone_is_followed(tmp_path):
    phone = [Point(minute(number), *WORK) for number in range(0, 120, 30)]
    tablet = [record(point, deviceTag=1, formFactor="TABLET") for point in left_at_home(0, 1)[:4]]
    assert_fixes(read(write(tmp_path, records(tablet + [record(point, deviceTag=2) for point in phone]))), phone)


def test_fixes_from_a_format_without_devices_are_kept(tmp_path):
    logged = Point(minute(5), *HOME)
    sources = [write(tmp_path, plain_csv([logged]), "log"), account(tmp_path, left_at_home(0, 1), commuting(0, 1))]
    assert_fixes(read(sources), sorted([logged, *commuting(0, 1)]))
