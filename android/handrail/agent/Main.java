package handrail.agent;

import android.os.Looper;
import java.io.File;

/** What app_process starts, as the shell user. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    // The code is loaded by now, so nothing need stay on the device.
    new File(System.getProperty("java.class.path")).delete();
    // The framework's node client posts to the main looper, which must therefore keep running.
    Looper.prepareMainLooper();
    new Thread("requests") {
      @Override
      public void run() {
        try {
          Agent.serve(System.in, System.out);
        } finally {
          // The framework's threads would keep the process alive.
          System.exit(0);
        }
      }
    }.start();
    Looper.loop();
  }
}
