package phone;

import android.os.SystemClock;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.annotation.Config;
import org.robolectric.annotation.GraphicsMode;
import org.robolectric.shadows.ShadowChoreographer;
import org.robolectric.shadows.ShadowLooper;

/**
 * Android 14's own views, UiAutomation and node client on a desktop JVM, running in real time. JUnit is only the way
 * into Robolectric: this runs until its standard input ends.
 */
@RunWith(RobolectricTestRunner.class)
@GraphicsMode(GraphicsMode.Mode.NATIVE)
@Config(sdk = 34, manifest = Config.NONE, qualifiers = "w400dp-h1000dp-mdpi",
    shadows = {Real.Services.class, Real.Manager.class, Real.Node.class, Real.Record.class, Real.Window.class,
        Real.List.class, Real.Automation.class, Real.Connection.class})
public class Phone {
  private static final Queue<Runnable> TASKS = new ConcurrentLinkedQueue<>();

  /** Tells the tests what has happened, without handrail in between. */
  static void tell(String line) {
    System.out.println("told " + line);
  }

  static <T> T onMainThread(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    TASKS.add(task);
    try {
      return task.get();
    } catch (Exception failure) {
      throw new IllegalStateException(failure);
    }
  }

  private static void forever(Callable<?> step) {
    new Thread(() -> {
      try {
        while (true) {
          step.call();
        }
      } catch (Exception failure) {
        failure.printStackTrace();
        Runtime.getRuntime().halt(1);
      }
    }).start();
  }

  @Test
  public void run() throws IOException, InterruptedException {
    Apps.boot();
    ShadowChoreographer.setPaused(true);
    ShadowChoreographer.setFrameDelay(Duration.ofMillis(16));
    // Robolectric's clock stands still by itself.
    long offset = SystemClock.uptimeMillis() - System.currentTimeMillis();
    forever(() -> {
      Thread.sleep(4);
      return SystemClock.setCurrentTimeMillis(System.currentTimeMillis() + offset);
    });
    forever(() -> {
      if (System.in.read() < 0) {
        Runtime.getRuntime().halt(0);
      }
      return null;
    });
    ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    forever(() -> {
      Socket socket = server.accept();
      new Thread(() -> Programs.run(socket)).start();
      return null;
    });
    tell("port " + server.getLocalPort());
    while (true) {
      ShadowLooper.idleMainLooper();
      Apps.dropFinished();
      if (TASKS.isEmpty()) {
        Thread.sleep(1);
      } else {
        TASKS.remove().run();
      }
    }
  }
}
