import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoField.*;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.math.BigDecimal;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.TemporalAccessor;
import java.util.*;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.io.*;

/**
 * Answers what the JDK and JTS give for the operations behind the transform language.
 *
 * <p>A request is a line of UTF-8 texts in hex, each followed by a comma: a topic, then its
 * arguments. The answer is a line of hex, or "!" if the operation throws.
 */
public class Expressions {
  public static void main(String[] args) throws Exception {
    Locale.setDefault(Locale.US);
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    HexFormat hex = HexFormat.of();
    StringBuilder out = new StringBuilder();
    for (String line : new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().toList()) {
      String[] request = Arrays.stream(line.split(",", -1)).map(part -> new String(hex.parseHex(part), UTF_8)).toArray(String[]::new);
      try {
        out.append(hex.formatHex(String.valueOf(answer(request)).getBytes(UTF_8)));
      } catch (RuntimeException | ParseException e) {
        out.append('!');
      }
      out.append('\n');
    }
    System.out.print(out);
  }

  static Object answer(String[] r) throws ParseException {
    return switch (r[0]) {
      case "int", "long" -> typed(r[0], r[1]);
      case "float", "double" -> {
        double d = ((Number) typed(r[0], r[1])).doubleValue();
        yield Double.isFinite(d) && d != 0 ? new BigDecimal(d) : d;
      }
      case "narrow" -> {
        double d = Double.parseDouble(r[1]);
        yield (int) d + " " + (long) d + " " + (int) (long) d;
      }
      case "printf" -> String.format(r[1], typed(r[2], r[3]), r[3]);
      case "date" -> millis(formatter(r[1]), r[2]);
      case "replace" -> r[3].replaceAll(r[1], r[2]);
      case "split" -> Arrays.stream(r[2].split(r[1])).map(String::trim).toList();
      case "wkt" -> new WKTReader().read(r[1]).toText();
      case "wkb" -> {
        Geometry geometry = new WKTReader().read(r[2]);
        int dimensions = Integer.parseInt(r[1]);
        int order = dimensions == 2 ? ByteOrderValues.LITTLE_ENDIAN : ByteOrderValues.BIG_ENDIAN;
        byte[] data = new WKBWriter(dimensions, order, dimensions == 3).write(geometry);
        yield new WKBReader().read(data).toText() + ";" + WKBWriter.toHex(data);
      }
      default -> throw new Error("unknown topic " + r[0]);
    };
  }

  static Object typed(String type, String text) {
    return switch (type) {
      case "int" -> Integer.valueOf(text);
      case "long" -> Long.valueOf(text);
      case "float" -> Float.valueOf(text);
      case "double" -> Double.valueOf(text);
      case "string" -> text;
      default -> null;
    };
  }

  static long millis(DateTimeFormatter formatter, String text) {
    TemporalAccessor parsed = formatter.parse(text);
    LocalDate date = LocalDate.from(parsed);
    if (!parsed.isSupported(HOUR_OF_DAY)) {
      return date.toEpochDay() * 86_400_000;
    }
    ZoneOffset offset = parsed.isSupported(OFFSET_SECONDS) ? ZoneOffset.from(parsed) : ZoneOffset.UTC;
    return date.atTime(LocalTime.from(parsed)).toInstant(offset).toEpochMilli();
  }

  static DateTimeFormatter formatter(String name) {
    return switch (name) {
      case "dateTime" -> lenient().optionalStart().appendOffsetId().toFormatter();
      // The Z is Rowmill's own addition.
      case "dateHourMinuteSecondMillis" -> lenient().optionalStart().appendLiteral('Z').toFormatter();
      case "basicDateTime" -> basic().appendFraction(MILLI_OF_SECOND, 3, 3, true).optionalStart().appendOffsetId().toFormatter();
      case "basicDateTimeNoMillis" -> basic().optionalStart().appendOffsetId().toFormatter();
      case "basicIsoDate" -> DateTimeFormatter.BASIC_ISO_DATE;
      case "isoDate" -> DateTimeFormatter.ISO_DATE;
      case "isoLocalDate" -> DateTimeFormatter.ISO_LOCAL_DATE;
      case "isoLocalDateTime" -> DateTimeFormatter.ISO_LOCAL_DATE_TIME;
      case "isoOffsetDateTime" -> DateTimeFormatter.ISO_OFFSET_DATE_TIME;
      case "isoDateTime" -> DateTimeFormatter.ISO_DATE_TIME;
      default -> throw new Error("unknown format " + name);
    };
  }

  static DateTimeFormatterBuilder lenient() {
    return new DateTimeFormatterBuilder().parseCaseInsensitive().append(DateTimeFormatter.ISO_LOCAL_DATE).parseLenient()
        .appendPattern("'T'HH:mm:ss").appendFraction(MILLI_OF_SECOND, 3, 3, true);
  }

  static DateTimeFormatterBuilder basic() {
    return new DateTimeFormatterBuilder().parseCaseInsensitive().appendValue(YEAR, 4).appendPattern("MMdd'T'HHmmss");
  }
}
