#include "launch/forward/starved.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#include "base/cleanup.h"

enum {
	/* In hundredths of a second. */
	LITTLE_TIME = 3,
	/* In proc_pid_stat(5), from the state to the time in user mode. */
	FIELDS_TO_TIME = 11,
};

struct proc_text {
	char text[512];
};

/* It is empty if the file cannot be read. */
static struct proc_text read_proc(const char *directory, const char *name)
{
	struct proc_text content = { "" };
	_cleanup_close_ int fd = -1;
	char path[128];

	snprintf(path, sizeof(path), "/proc/%s/%s", directory, name);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0 || read(fd, content.text, sizeof(content.text) - 1) < 0)
		content.text[0] = '\0';
	return content;
}

struct thread_name thread_name_own(void)
{
	struct thread_name name = { "" };

	if (readlink("/proc/thread-self", name.path, sizeof(name.path) - 1) < 0)
		snprintf(name.path, sizeof(name.path), "none");
	return name;
}

static bool is_starved(const char *directory)
{
	struct proc_text status = read_proc(directory, "stat");
	char *field = strrchr(status.text, ')');
	unsigned long time;

	if (!field || strncmp(field, ") R", strlen(") R")) != 0)
		return false;
	for (int i = 0; field && i <= FIELDS_TO_TIME; i++)
		field = strchr(field + 1, ' ');
	if (!field)
		return false;
	time = strtoul(field, &field, 10);
	return time + strtoul(field, NULL, 10) < LITTLE_TIME;
}

bool thread_or_child_is_starved(const struct thread_name *thread)
{
	struct proc_text children;

	if (!thread->path[0] || is_starved(thread->path))
		return true;
	children = read_proc(thread->path, "children");
	children.text[strcspn(children.text, " ")] = '\0';
	/* The child may have woken the thread in between. */
	return (children.text[0] && is_starved(children.text)) || is_starved(thread->path);
}
