package handrail.agent;

import java.util.concurrent.TimeUnit;

/** A failure of a kind that the host tells from others. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;
  // The framework gives an application five seconds, and then answers as if the node were gone.
  private static final long FROZEN_NANOS = TimeUnit.MILLISECONDS.toNanos(4500);

  final String kind;

  Refusal(String kind, String message) {
    super(message);
    this.kind = kind;
  }

  static void ifFrozenSince(long startNanos) {
    if (System.nanoTime() - startNanos > FROZEN_NANOS) {
      throw new Refusal("frozen", "no answer in 5 s");
    }
  }
}
