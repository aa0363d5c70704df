#include "system/pass.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "system/owner.h"

void pass_release(struct pass *pass)
{
	for (size_t i = 0; i < pass->findings.count; i++) {
		free(pass->findings.items[i].subject);
		free(pass->findings.items[i].detail);
	}
	free(pass->findings.items);
	ledger_close(&pass->ledger);
	config_release(&pass->config);
	root_close(&pass->root);
}

int pass_note(struct pass *pass, const char *job, const char *subject, enum health health,
	      const char *format, ...)
{
	struct finding *finding = ARRAY_ADD(&pass->findings);
	va_list arguments;

	if (!finding)
		return -ENOMEM;
	*finding = (struct finding){ job, strdup(subject), health, NULL };
	va_start(arguments, format);
	if (vasprintf(&finding->detail, format, arguments) < 0)
		finding->detail = NULL;
	va_end(arguments);
	return finding->subject && finding->detail ? 0 : -ENOMEM;
}

int pass_settle(struct pass *pass, const char *job, const char *subject, int r)
{
	if (r >= 0 || r == -ENOMEM)
		return MIN(r, 0);
	return pass_note(pass, job, subject, HEALTH_FAILED, "the message on stderr says why");
}

/* Only where packages install, and never /usr/share or the like. */
static bool is_package_territory(const char *path)
{
	const char *below = starts_with(path, "/usr/") ? strchr(path + strlen("/usr/"), '/') : NULL;

	return starts_with(path, "/opt/") || (below && !starts_with(path, "/usr/local/"));
}

static bool is_empty(const char *host)
{
	_cleanup_strings_ struct strings names = { 0 };

	return directory_list(host, &names) >= 0 && names.count == 0;
}

static void prune(const struct pass *pass, const char *host, bool first)
{
	const char *path = root_inside(&pass->root, host);
	_cleanup_free_ char *parent = path_directory(host);
	int owner;

	if (!parent || !is_package_territory(path) || !is_empty(host))
		return;
	owner = owner_of(&pass->root, path);
	if ((owner == OWNED_BY_NONE || (owner == OWNED_PERHAPS && first)) && rmdir(host) == 0)
		prune(pass, parent, false);
}

void pass_prune(const struct pass *pass, const char *host)
{
	prune(pass, host, true);
}

bool pass_may_prune(const struct pass *pass, const char *host)
{
	const char *path = root_inside(&pass->root, host);

	return is_package_territory(path) && owner_of(&pass->root, path) == OWNED_BY_NONE;
}
