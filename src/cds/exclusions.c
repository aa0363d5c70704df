#include "cds/exclusions.h"

#include <fnmatch.h>
#include <grp.h>
#include <pwd.h>
#include <stdio.h>

void exclusions_release(struct exclusions *exclusions)
{
	strings_release(&exclusions->users);
	strings_release(&exclusions->programs);
}

static bool matches(const char *pattern, const char *name, unsigned id)
{
	char number[16];

	snprintf(number, sizeof(number), "%u", id);
	return fnmatch(pattern, number, 0) == 0 || (name && fnmatch(pattern, name, 0) == 0);
}

static bool matches_user(const char *pattern)
{
	const struct passwd *account = getpwuid(geteuid());

	return matches(pattern, account ? account->pw_name : NULL, geteuid());
}

/* If the groups cannot be listed, any of them might. */
static bool matches_group(const char *pattern)
{
	int count = getgroups(0, NULL);
	_cleanup_free_ gid_t *ids = count < 0 ? NULL : calloc((size_t)count + 1, sizeof(*ids));

	if (!ids || getgroups(count, ids) != count)
		return true;
	ids[count] = getegid();
	for (int i = 0; i <= count; i++) {
		const struct group *group = getgrgid(ids[i]);

		if (matches(pattern, group ? group->gr_name : NULL, ids[i]))
			return true;
	}
	return false;
}

int exclusions_check_user(const struct exclusions *exclusions, struct cause *cause)
{
	for (size_t i = 0; i < exclusions->users.count; i++) {
		const char *pattern = exclusions->users.items[i];

		if (pattern[0] == '@' ? matches_group(pattern + 1) : matches_user(pattern))
			return cause_set(cause, -EPERM, "the configuration has exclude-user = %s",
					 pattern);
	}
	return 0;
}

int exclusions_check_program(const struct exclusions *exclusions, const char *word,
			     struct cause *cause)
{
	for (size_t i = 0; word && i < exclusions->programs.count; i++)
		if (fnmatch(exclusions->programs.items[i], word, 0) == 0)
			return cause_set(cause, -EPERM,
					 "the configuration has exclude-program = %s",
					 exclusions->programs.items[i]);
	return 0;
}
