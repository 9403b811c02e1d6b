#include "base/time.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>

#include "base/format.h"

namespace tpuresolve::inline v1 {

std::optional<Seconds> ParseTime(const std::string& text) {
  using namespace std::chrono;
  int y = 0;
  unsigned m = 0, d = 0, hour = 0, minute = 0, second = 0;
  if (std::sscanf(text.c_str(), "%4d-%2u-%2uT%2u:%2u:%2u", &y, &m, &d, &hour,
                  &minute, &second) != 6)
    return std::nullopt;
  const year_month_day date{year(y), month(m), day(d)};
  if (!date.ok()) return std::nullopt;
  Seconds time = sys_days(date).time_since_epoch() + hours(hour) +
                 minutes(minute) + seconds(second);
  const size_t zone = text.find_first_of("+-", text.find('T'));
  if (zone != std::string::npos &&
      std::sscanf(text.c_str() + zone + 1, "%2u:%2u", &hour, &minute) == 2)
    time -= (hours(hour) + minutes(minute)) * (text[zone] == '-' ? -1 : 1);
  return time;
}

std::string FormatTime(Seconds unix_time) {
  using namespace std::chrono;
  constexpr double kYear9999 = 2.5e11;
  const sys_time<milliseconds> time(milliseconds(static_cast<int64_t>(
      std::clamp(unix_time.count(), 0.0, kYear9999) * 1000)));
  const year_month_day date(floor<days>(time));
  const hh_mm_ss clock(time - floor<days>(time));
  return Format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z",
                static_cast<int>(date.year()),
                static_cast<unsigned>(date.month()),
                static_cast<unsigned>(date.day()), clock.hours().count(),
                clock.minutes().count(), clock.seconds().count(),
                clock.subseconds().count());
}

}  // namespace tpuresolve::inline v1
