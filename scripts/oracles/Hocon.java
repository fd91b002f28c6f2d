import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigResolveOptions;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/**
 * Reads HOCON documents from standard input, with a NUL between them, and prints a line for each:
 * its values as JSON, "refused", or "crashed" where Typesafe Config reports a bug of its own.
 */
public class Hocon {
  public static void main(String[] args) throws IOException {
    PrintStream out = new PrintStream(System.out, false, StandardCharsets.UTF_8);
    for (String text : new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\0", -1)) {
      out.print(resolve(text) + "\n");
    }
    out.flush();
  }

  static String resolve(String text) {
    try {
      return ConfigFactory.parseString(text)
          .resolve(ConfigResolveOptions.noSystem())
          .root()
          .render(ConfigRenderOptions.concise());
    } catch (ConfigException.BugOrBroken | StackOverflowError e) {
      return "crashed";
    } catch (ConfigException e) {
      return "refused";
    }
  }
}
