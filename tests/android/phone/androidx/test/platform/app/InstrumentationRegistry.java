package androidx.test.platform.app;

import android.app.Instrumentation;
import android.os.Bundle;

public class InstrumentationRegistry {
  public static void registerInstance(Instrumentation instrumentation, Bundle arguments) {}
}
