#pragma once

// Marks what the shared library shows. All else in it is hidden, so it cannot clash with a program's own Boost or fmt.
#define HANDRAIL_API __attribute__((visibility("default")))
