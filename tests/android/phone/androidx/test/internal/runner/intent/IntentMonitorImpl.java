package androidx.test.internal.runner.intent;

import androidx.test.runner.intent.IntentMonitor;

public class IntentMonitorImpl implements IntentMonitor {}
