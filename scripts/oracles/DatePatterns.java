import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;

/**
 * Answers each line of three tab-separated fields with one line, or "error":
 *
 * <pre>
 * format  PATTERN  MILLIS   the text in UTC
 * parse   PATTERN  TEXT     epoch day, nano of day and offset; "-" for each that is absent
 * zone    ZONE     SECONDS  the epoch second of that wall time, and whether it occurs twice
 * </pre>
 */
public class DatePatterns {
  public static void main(String[] args) {
    StringBuilder out = new StringBuilder();
    new BufferedReader(new InputStreamReader(System.in)).lines().forEach(line -> {
      String[] fields = line.split("\t", -1);
      try {
        out.append(answer(fields[0], fields[1], fields[2]));
      } catch (RuntimeException e) {
        out.append("error");
      }
      out.append('\n');
    });
    System.out.print(out);
  }

  static String answer(String verb, String subject, String value) {
    if (verb.equals("zone")) {
      ZoneId zone = ZoneId.of(subject);
      LocalDateTime wall = LocalDateTime.ofEpochSecond(Long.parseLong(value), 0, ZoneOffset.UTC);
      return wall.atZone(zone).toEpochSecond() + " " + (zone.getRules().getValidOffsets(wall).size() == 2);
    }
    DateTimeFormatter formatter = DateTimeFormatter.ofPattern(subject, Locale.US);
    if (verb.equals("format")) {
      return formatter.format(Instant.ofEpochMilli(Long.parseLong(value)).atZone(ZoneId.of("UTC")));
    }
    TemporalAccessor parsed = formatter.parse(value);
    LocalDate date = parsed.query(TemporalQueries.localDate());
    LocalTime time = parsed.query(TemporalQueries.localTime());
    ZoneId zone = parsed.query(TemporalQueries.zone());
    Object offset = "-";
    if (zone != null) {
      LocalDateTime wall = LocalDateTime.of(date == null ? LocalDate.EPOCH : date, time == null ? LocalTime.MIN : time);
      offset = wall.toEpochSecond(ZoneOffset.UTC) - wall.atZone(zone).toEpochSecond();
    }
    return (date == null ? "-" : date.toEpochDay()) + " " + (time == null ? "-" : time.toNanoOfDay()) + " " + offset;
  }
}
