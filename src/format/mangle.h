/*
 * The symbol manglings that name a Java class. Each function returns whether SYMBOL is of its kind,
 * and then has put the class's name in NAME, as a.b.C in UTF-8. The caller checks NAME for a failed
 * allocation.
 */
#pragma once

#include "base/buffer.h"

/* Java_<class>_<method>[__<signature>] */
bool demangle_jni(const char *symbol, struct buffer *name);
/*
 * The inverse: appends the symbol of a method of the class Lp/C;. DESCRIPTOR is NULL for the short
 * form. All three are as the JVM gives them.
 */
void mangle_jni(struct buffer *symbol, const char *class, const char *method,
		const char *descriptor);
/* _ZN<length><part>...6class$E */
bool demangle_gcj(const char *symbol, struct buffer *name);
/* Lp/Foo; */
bool demangle_aot(const char *symbol, struct buffer *name);
