import com.google.gson.JsonParser;
import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.JsonPath;
import com.jayway.jsonpath.Option;
import com.jayway.jsonpath.PathNotFoundException;
import com.jayway.jsonpath.spi.json.GsonJsonProvider;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/**
 * Reads lines of a JSONPath, a tab and a document, and prints for each what Jayway's JsonPath finds
 * when it is set up as in GeoMesa: the JSON as Gson prints it, "absent", or "crashed".
 */
public class Jayway {
  public static void main(String[] args) throws IOException {
    PrintStream out = new PrintStream(System.out, false, StandardCharsets.UTF_8);
    Configuration setup =
        Configuration.builder().jsonProvider(new GsonJsonProvider()).options(Option.DEFAULT_PATH_LEAF_TO_NULL).build();
    for (String line : new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n")) {
      String[] parts = line.split("\t", 2);
      try {
        Object found = JsonPath.compile(parts[0]).read(JsonParser.parseString(parts[1]), setup);
        out.print(found + "\n");
      } catch (PathNotFoundException e) {
        out.print("absent\n");
      } catch (RuntimeException e) {
        out.print("crashed\n");
      }
    }
    out.flush();
  }
}
