#include "jmods/notice.h"

#include "base/atomic.h"
#include "base/path.h"

static const char text[] =
	"jvmdb has replaced this JDK's jmods with a small record, from which it rebuilds them.\n"
	"\n"
	"'jvmdb jlink' needs no jmods, nor does a bin/jlink that is wrapped. Ant's <link>, Maven's and\n"
	"Gradle's plugins, ProGuard and whatever calls jlink through ToolProvider do need them.\n"
	"\n"
	"To run one build against a temporary view of this JDK that has its jmods:\n"
	"\n"
	"    jvmdb jmods run --jdk THIS-DIRECTORY ant dist\n"
	"\n"
	"To have the jmods kept here, and rebuilt at each upgrade, install the JDK's jmods package if it\n"
	"has one. Or else put these lines in /etc/jvmdb/jvmdb.conf, and run 'jvmdb refresh' as root:\n"
	"\n"
	"    [jmods]\n"
	"    restore = THIS-DIRECTORY\n"
	"\n"
	"See jvmdb-jmods(1).\n";

int notice_write(const struct context *ctx, const char *home, const char *name)
{
	_cleanup_free_ char *path = path_join(home, name);
	_cleanup_lock_ struct lock lock = { 0 };
	int r = path ? lock_acquire(ctx, path, &lock) : -ENOMEM;

	return r < 0 ? r : atomic_write(ctx, &lock, 0644, span_of(text));
}
