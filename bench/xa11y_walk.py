"""Reads one application's tree with xa11y, and prints {"count", "ms"}. "ms" covers the walk alone."""
import json
import sys
import time

import xa11y

app = xa11y.App.by_name(sys.argv[1])
start = time.perf_counter()
pending = [app.tree()]
elapsed = time.perf_counter() - start
count = 0
while pending:
    count += 1
    pending += pending.pop()["children"]
print(json.dumps({"count": count, "ms": round(elapsed * 1000, 1)}))
