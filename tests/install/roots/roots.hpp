#pragma once

/// In a library, so that a kernel has one to link.
double root_of(double value);
