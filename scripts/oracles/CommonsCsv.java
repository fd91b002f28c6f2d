import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;

/**
 * Reads cases from standard input, with a NUL between them. A case is a format's name, a line, options
 * such as "quote=' escape=", a line, and the text. Prints a line for each case, with a word for each
 * record and then "broken" if the parser gave up. A word is, with commas between them, the line on which
 * the record ends, the record printed again, and its values. Texts are in hex, and a null is "null".
 */
public class CommonsCsv {
  public static void main(String[] args) throws IOException {
    StringBuilder out = new StringBuilder();
    for (String test : new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\0", -1)) {
      String[] parts = test.split("\n", 3);
      CSVFormat format = withOptions(named(parts[0]), parts[1]);
      try (CSVParser parser = format.parse(new StringReader(parts[2]))) {
        for (CSVRecord record : parser) {
          StringBuilder printed = new StringBuilder();
          CSVPrinter printer = new CSVPrinter(printed, format);
          for (String value : record) printer.print(value);
          out.append(parser.getCurrentLineNumber()).append(',').append(hex(printed.toString()));
          for (String value : record) out.append(',').append(hex(value));
          out.append(' ');
        }
      } catch (UncheckedIOException e) {
        out.append("broken");
      }
      out.append('\n');
    }
    System.out.print(out);
  }

  static String hex(String text) {
    return text == null ? "null" : HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8));
  }

  static CSVFormat.Builder named(String name) {
    return switch (name) {
      case "TDF" -> CSVFormat.TDF.builder();
      case "QUOTED" -> CSVFormat.DEFAULT.builder().setQuoteMode(QuoteMode.ALL);
      case "QUOTE_ESCAPE" -> CSVFormat.DEFAULT.builder().setEscape('"');
      case "QUOTED_WITH_QUOTE_ESCAPE" -> named("QUOTED").setEscape('"');
      case "EXCEL" -> CSVFormat.EXCEL.builder().setLenientEof(false).setTrailingData(false); // as in 1.10, which GeoMesa 5.4 uses
      case "MYSQL" -> CSVFormat.MYSQL.builder();
      case "RFC4180" -> CSVFormat.RFC4180.builder();
      default -> CSVFormat.DEFAULT.builder();
    };
  }

  static CSVFormat withOptions(CSVFormat.Builder format, String options) {
    for (String option : options.split(" ")) {
      String value = option.substring(option.indexOf('=') + 1);
      Character character = value.isEmpty() ? null : value.charAt(0);
      if (option.startsWith("quote=")) format.setQuote(character);
      if (option.startsWith("escape=")) format.setEscape(character);
      if (option.startsWith("delimiter=")) format.setDelimiter(value);
    }
    return format.get();
  }
}
