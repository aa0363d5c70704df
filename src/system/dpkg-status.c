#include "system/dpkg-status.h"

#include <stdio.h>

#include "base/path.h"

#define STATUS_FILE "/var/lib/dpkg/status"
/* While dpkg runs, its changes are in these files, in order, and not yet in the status file. */
#define JOURNAL "/var/lib/dpkg/updates"

struct stanza {
	struct span package, architecture, status, version;
};

static struct stanza next_stanza(struct span *rest)
{
	struct stanza stanza = { span_of(""), span_of(""), span_of(""), span_of("") };

	for (struct span line; (line = span_split(rest, '\n')).size > 0;) {
		struct span field = span_split(&line, ':');

		if (span_is(field, "Package"))
			stanza.package = span_trim(line);
		else if (span_is(field, "Architecture"))
			stanza.architecture = span_trim(line);
		else if (span_is(field, "Status"))
			stanza.status = span_trim(line);
		else if (span_is(field, "Version"))
			stanza.version = span_trim(line);
	}
	return stanza;
}

static enum dpkg_state state_of(struct span status)
{
	if (span_ends_with(status, " not-installed") || span_ends_with(status, " config-files"))
		return DPKG_GONE;
	if (span_ends_with(status, " half-installed"))
		return DPKG_HALF_INSTALLED;
	if (span_ends_with(status, " unpacked") || span_ends_with(status, " half-configured"))
		return DPKG_UNPACKED;
	return DPKG_CONFIGURED;
}

static int read_stanzas(const struct root *root, const char *path, const char *package,
			struct dpkg_status *status)
{
	_cleanup_mapping_ struct mapping file = { 0 };
	struct span architecture = span_of(package);
	struct span name = span_split(&architecture, ':');
	int r = root_map(root, path, &file);

	for (struct span rest = file.bytes; rest.size > 0;) {
		struct stanza stanza = next_stanza(&rest);

		if (!span_equal(stanza.package, name) ||
		    (architecture.size > 0 && !span_equal(stanza.architecture, architecture)))
			continue;
		status->state = state_of(stanza.status);
		snprintf(status->version, sizeof(status->version), "%.*s",
			 SPAN_ARGS(stanza.version));
	}
	return r;
}

int dpkg_status_read(const struct root *root, const char *package, struct dpkg_status *status)
{
	_cleanup_strings_ struct strings names = { 0 };
	int r;

	*status = (struct dpkg_status){ .state = DPKG_GONE };
	r = read_stanzas(root, STATUS_FILE, package, status);
	if (r < 0)
		status->state = DPKG_UNKNOWN;
	if (r == -ENOMEM || root_list(root, JOURNAL, &names) == -ENOMEM)
		return -ENOMEM;

	for (size_t i = 0; i < names.count; i++) {
		_cleanup_free_ char *path = path_join(JOURNAL, names.items[i]);

		if (names.items[i][strspn(names.items[i], "0123456789")] != '\0')
			continue;
		if (!path || read_stanzas(root, path, package, status) == -ENOMEM)
			return -ENOMEM;
	}
	return 0;
}
