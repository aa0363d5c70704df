#include "link/native/hashes.h"

#include "base/sha2.h"
#include "jmods/record/hashes.h"
#include "link/native/options.h"
#include "link/native/reader.h"

/* Of what a ModuleReader lists, which for a jar includes its directories. */
static int hash_classes(const struct link_jdk *jdk, const struct java_module *module,
			struct sha256_ctx *state)
{
	const char *section = module->form == MODULE_JMOD ? JMOD_CLASSES : "";
	_cleanup_link_entries_ struct link_entries entries = { 0 };
	_cleanup_entry_reader_ struct entry_reader reader = { .jdk = jdk };
	struct cause cause;
	int r = link_module_list_archive(module, &entries, &cause);

	if (r < 0)
		return log_cause(jdk->install->ctx, r, module->path, &cause);
	for (size_t i = 0; i < entries.count; i++) {
		struct span name = entries.items[i].name;
		struct span bytes;

		if (!span_starts_with(name, section))
			continue;
		r = entry_read_whole(&reader, module, &entries.items[i], &bytes);
		if (r < 0)
			return r;
		sha256_add(state, span_slice(name, strlen(section), name.size));
		sha256_add(state, bytes);
	}
	return 0;
}

static int check_one(const struct link_jdk *jdk, const struct java_module *holder,
		     const struct java_module *module, struct span wanted)
{
	const struct context *ctx = jdk->install->ctx;
	struct sha256_ctx state;
	enum hash_scope scope;
	struct sha256 hash;
	int r = hashes_find_scope(jdk->install, &scope);

	if (r < 0)
		return r;
	if (!span_is(holder->info.hash_algorithm, "SHA-256") || module->form == MODULE_IN_IMAGE)
		return decline(ctx, "%s: cannot check its hash of module %.*s", holder->path,
			       MODULE_NAME(module));
	if (module->form == MODULE_DIRECTORY)
		return log_error(ctx, -EBADE,
				 "%s: a directory has no hash, and module %.*s records one of %.*s",
				 module->path, MODULE_NAME(holder), MODULE_NAME(module));
	sha256_init(&state);
	if (scope == HASH_WHOLE_FILE)
		mapping_each(&module->mapping, sha256_add, &state);
	else
		r = hash_classes(jdk, module, &state);
	hash = sha256_end(&state);
	if (r < 0 || span_equal(wanted, HASH_SPAN(hash)))
		return r;
	return log_error(
		ctx, -EBADE,
		"%s: the hash of module %.*s differs from the one recorded in %.*s; link the two builds that belong together",
		module->path, MODULE_NAME(module), MODULE_NAME(holder));
}

int hashes_check(const struct link_jdk *jdk, const struct module_set *resolved)
{
	for (size_t i = 0; i < resolved->count; i++) {
		const struct java_module *holder = resolved->items[i];
		bool is_jdks =
			holder->contents->is_as_in_image || span_is(holder->info.name, JAVA_BASE);

		for (size_t j = 0; j < holder->info.hashes.count; j++) {
			const struct module_hash *hash = &holder->info.hashes.items[j];
			const struct java_module *module = module_set_find(resolved, hash->module);
			/* The link that made the JDK has checked its modules against each other. */
			int r = !module || (is_jdks && module->contents->is_as_in_image)
					? 0
					: check_one(jdk, holder, module, hash->hash);

			if (r < 0)
				return r;
		}
	}
	return 0;
}
