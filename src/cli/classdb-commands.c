#include "cli/classdb-commands.h"

const struct command *const classdb_commands[] = {
	&index_command,   &find_command,   &list_command, &conflicts_command,
	&addlibs_command, &dbtool_command, NULL,
};

int open_search_path(const struct invocation *call, struct search_path *path)
{
	_cleanup_strings_ struct strings places = { 0 };
	const char *text = flag_set(call, "path") ? flag_value(call, "path") : getenv("JVMDB_PATH");
	bool chosen = flag_set(call, "path") || (text && text[0]);
	int r;

	if (!chosen)
		text = JVMDB_EXT_PATH ":" JVMDB_LIBDIR "/" GCJ_DEFAULT_DATABASE;
	/* A directory may have a colon in its own name. */
	r = file_exists(text) ? strings_add(&places, text) : strings_add_split(&places, text, ':');

	for (size_t i = 0; r >= 0 && i < places.count; i++) {
		const char *place = places.items[i];

		if (chosen && places.count > 1 && !file_exists(place))
			log_warning(call->ctx, "%s: no such directory or database", place);
		else if (chosen || place_has_database(place))
			r = search_path_add(call->ctx, path, place);
	}
	if (r >= 0 && path->count == 0)
		return log_error(call->ctx, -ENOENT,
				 "no class database in '%s'; run 'jvmdb index', or pass --path",
				 text);
	return r;
}

void print_providers(const struct providers *providers, struct json *json)
{
	for (size_t i = 0; i < providers->count; i++) {
		const struct provider *provider = &providers->items[i];

		if (!json) {
			print_row(provider->name, kind_name(provider->kind), provider->file->path,
				  NULL);
			continue;
		}
		json_open(json, NULL, '{');
		json_string(json, "name", provider->name);
		json_string(json, "kind", kind_name(provider->kind));
		json_string(json, "file", provider->file->path);
		json_bool(json, "class", provider->kind != KIND_RESOURCE);
		json_close(json, '}');
	}
}
