#include <fcntl.h>

#include "base/digest.h"
#include "base/text.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void drop_message(void *data, enum log_level level, const char *message)
{
	(void)data;
	(void)level;
	touch(span_of(message));
}

const struct context quiet = { .log = drop_message };

void touch(struct span bytes)
{
	static volatile uint8_t sum;

	for (size_t i = 0; i < bytes.size; i += i + 8 < bytes.size ? 8 : 1)
		sum ^= bytes.data[i];
}

const char *input_file(struct span bytes)
{
	_cleanup_close_ int fd = open("input", O_WRONLY | O_CREAT, 0644);

	if (write(fd, bytes.data, bytes.size) != (ssize_t)bytes.size ||
	    ftruncate(fd, (off_t)bytes.size) < 0)
		abort();
	return "input";
}

static const struct target *find_target(const char *name)
{
	const struct target *const tables[] = { format_targets, store_targets, archive_targets,
						link_targets, repo_targets };

	for (size_t i = 0; name && i < ARRAY_SIZE(tables); i++)
		for (const struct target *target = tables[i]; target->name; target++)
			if (streq(target->name, name))
				return target;
	abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct target *target;

	if (!target)
		target = find_target(getenv("JVMDB_FUZZ"));
	target->run((struct span){ data, size });
	return 0;
}
