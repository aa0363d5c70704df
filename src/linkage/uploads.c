#include "linkage/uploads.h"

#include "base/path.h"
#include "base/text.h"
#include "linkage/path-files.h"

/* A jar or a JNI library, on one side of the uploads. */
struct upload_file {
	const char *real;
	struct identity identity;
	struct upload_file *partner;
	bool is_moved;        /* some path that led to an old one leads elsewhere, or nowhere */
	struct strings names; /* by which System.loadLibrary() finds it */
	struct code_source *jar;
	struct jni_exports exports;
};

struct side_files {
	struct libraries *libraries;
	struct table by_real;
	ARRAY(struct upload_file *) files;
};

struct pairing {
	struct replacements *replacements;
	const struct packages *uploads;
	struct libraries after;
	struct side_files old, new;
	struct strings paths; /* the host's: all that the old packages or the uploads have */
};

static void drop_file(void *file)
{
	strings_release(&((struct upload_file *)file)->exports.symbols);
	strings_release(&((struct upload_file *)file)->names);
	free(file);
}

static void pairing_release(struct pairing *pairing)
{
	table_destroy(&pairing->old.by_real, drop_file);
	table_destroy(&pairing->new.by_real, drop_file);
	free(pairing->old.files.items);
	free(pairing->new.files.items);
	strings_release(&pairing->paths);
	libraries_release(&pairing->after);
}

/* Those of the packages that are replaced are gone, unless an upload has them. */
static int list_paths(struct pairing *pairing, const struct packages *packages)
{
	const char *top = root_top(packages->root);

	for (size_t i = 0; i < packages->owners.capacity; i++) {
		struct package *const *owner = packages->owners.slots[i].value;
		bool is_old = packages != pairing->uploads;

		if (!owner || (is_old && !(*owner)->successor))
			continue;
		if (strings_take(&pairing->paths,
				 text_format("%s/%.*s", top,
					     SPAN_ARGS(packages->owners.slots[i].key))) < 0 ||
		    (is_old &&
		     file_tree_add(
			     &pairing->replacements->gone,
			     span_of(pairing->paths.items[pairing->paths.count - 1] + strlen(top)),
			     (struct tree_node){ NODE_GONE, NULL }) == -ENOMEM))
			return -ENOMEM;
	}
	return 0;
}

/* *OUT is NULL unless PATH leads to a sound library on that side. */
static int find_file(struct side_files *side, const char *path, struct upload_file **out)
{
	struct libraries *libraries = side->libraries;
	const struct context *ctx = libraries->ctx;
	const char *real = libraries_real(libraries, path);
	struct recorded_file found = { 0 };
	struct upload_file **slot;
	int r;

	*out = real ? table_get(&side->by_real, span_of(real)) : NULL;
	if (!real || *out)
		return real ? 0 : -ENOMEM;
	libraries->ctx = &silent_context;
	r = path_identify(libraries, real, &found);
	libraries->ctx = ctx;
	free(found.path);
	if (r < 0)
		return r == -ENOMEM ? r : 0;
	*out = table_intern(&side->by_real, span_of(real), sizeof(**out));
	slot = *out ? ARRAY_ADD(&side->files) : NULL;
	if (!slot)
		return -ENOMEM;
	**out = (struct upload_file){ real, .identity = found.identity };
	*slot = *out;
	return 0;
}

static bool can_pair(const struct upload_file *old, const struct upload_file *new)
{
	return old && new && !old->partner && !new->partner &&
	       (old->identity.contents & CONTENTS_JAR) == (new->identity.contents &CONTENTS_JAR);
}

static void pair(struct upload_file *old, struct upload_file *new)
{
	old->partner = new;
	new->partner = old;
}

/* A file of some other package, to which one of the paths is a link, stays where it is. */
static int pair_if_staying(struct pairing *pairing, struct side_files *side,
			   struct upload_file *file)
{
	bool is_old = side == &pairing->old;
	struct upload_file *same = NULL;
	int r = file && !file->partner && !strings_search(&pairing->paths, file->real)
			? find_file(is_old ? &pairing->new : &pairing->old, file->real, &same)
			: 0;

	if (same && !same->partner)
		pair(file, same);
	return r;
}

static int open_content(struct side_files *side, struct upload_file *file)
{
	struct cause cause;
	int r = file->identity.contents & CONTENTS_JAR
			? libraries_open(side->libraries, file->real, &file->jar, &cause)
			: libraries_read_exports(side->libraries, file->real, &file->exports,
						 &cause);

	return r < 0 ? log_cause(side->libraries->ctx, r, file->real, &cause) : 0;
}

static size_t count_shared(const struct upload_file *old, const struct upload_file *new)
{
	size_t count = 0;

	for (size_t i = 0; old->jar && i < old->jar->classes.count; i++)
		count += code_source_find(new->jar, old->jar->classes.items[i].name) != NULL;
	for (size_t i = 0; i < old->exports.symbols.count; i++)
		count += strings_search(&new->exports.symbols, old->exports.symbols.items[i]);
	return count;
}

/*
 * Where the links of several old jars lead to one NEW jar, it replaces the one that it has most of.
 */
static int pair_if_closer(struct pairing *pairing, struct upload_file *old, struct upload_file *new)
{
	struct upload_file *rival = old && !old->partner && new ? new->partner : NULL;
	int r;

	if (!rival || streq(rival->real, new->real) ||
	    !(old->identity.contents & new->identity.contents &CONTENTS_JAR))
		return 0;
	r = open_content(&pairing->new, new);
	if (r >= 0)
		r = open_content(&pairing->old, old);
	if (r >= 0)
		r = open_content(&pairing->old, rival);
	if (r >= 0 && count_shared(old, new) > count_shared(rival, new)) {
		rival->partner = NULL;
		pair(old, new);
	}
	return r;
}

/* A file is replaced by the one that takes its path, or else by the one that takes a link of it. */
static int pair_by_path(struct pairing *pairing, bool follows_links)
{
	for (size_t i = 0; i < pairing->paths.count; i++) {
		const char *path = pairing->paths.items[i];
		struct upload_file *old, *new;
		int r;

		if (find_file(&pairing->old, path, &old) < 0 ||
		    find_file(&pairing->new, path, &new) < 0 ||
		    pair_if_staying(pairing, &pairing->old, old) < 0 ||
		    pair_if_staying(pairing, &pairing->new, new) < 0)
			return -ENOMEM;
		if (can_pair(old, new) && (follows_links || streq(old->real, new->real)))
			pair(old, new);
		r = follows_links ? pair_if_closer(pairing, old, new) : 0;
		if (r < 0)
			return r;
	}
	return 0;
}

/* What is left is replaced by the file that has the most of its classes or symbols. */
static int pair_by_content(struct pairing *pairing)
{
	int r = 0;

	for (size_t i = 0; r >= 0 && i < pairing->new.files.count; i++)
		if (!pairing->new.files.items[i]->partner)
			r = open_content(&pairing->new, pairing->new.files.items[i]);
	for (size_t i = 0; r >= 0 && i < pairing->old.files.count; i++) {
		struct upload_file *old = pairing->old.files.items[i], *best = NULL;
		size_t most = 0;

		r = old->partner ? 0 : open_content(&pairing->old, old);
		for (size_t j = 0; r >= 0 && j < pairing->new.files.count; j++) {
			struct upload_file *new = pairing->new.files.items[j];
			size_t count = can_pair(old, new) ? count_shared(old, new) : 0;

			best = count > most ? new : best;
			most = MAX(most, count);
		}
		if (best)
			pair(old, best);
	}
	return r;
}

/* FILE may be NULL. */
static int add_name(struct upload_file *file, const char *path)
{
	return file && ends_with(path, ".so") ? strings_add(&file->names, path_name(path)) : 0;
}

static bool is_renamed(const struct upload_file *old, const struct upload_file *new)
{
	for (size_t i = 0; i < old->names.count; i++)
		if (strings_contain(&new->names, old->names.items[i]))
			return false;
	return old->names.count > 0;
}

static int mark_moved(struct pairing *pairing)
{
	for (size_t i = 0; i < pairing->paths.count; i++) {
		const char *path = pairing->paths.items[i];
		struct upload_file *old, *new;

		if (find_file(&pairing->old, path, &old) < 0 || add_name(old, path) < 0 ||
		    find_file(&pairing->new, path, &new) < 0 || add_name(new, path) < 0)
			return -ENOMEM;
		if (old)
			old->is_moved |= !new || new != old->partner;
	}
	return 0;
}

/* Then even a jar that stays as it is has to be judged. PACKAGE may be NULL. */
static bool accepts_other_runtime(const struct package *package)
{
	return package && package->successor && package->successor->runtime != package->runtime;
}

/* Either of the two may be NULL. */
static int add_replacement(struct pairing *pairing, const struct upload_file *old,
			   const struct upload_file *new)
{
	const struct packages *packages = pairing->old.libraries->packages;
	const struct package *before = old ? packages_owner(packages, old->real) : NULL;
	const struct package *upload = new ? packages_owner(pairing->uploads, new->real) : NULL;
	const struct package *owner =
		upload ? table_get(&packages->by_name, span_of(upload->name)) : before;
	bool is_moved = old && (old->is_moved || owner != before);
	struct replacement *added;
	int r;

	if (old && new && !is_moved && !accepts_other_runtime(owner) &&
	    streq(old->real, new->real) && identity_equal(&old->identity, &new->identity))
		return 0;
	r = replacements_add_side(pairing->replacements, pairing->old.libraries,
				  old ? old->real : NULL, &pairing->after, new ? new->real : NULL);
	if (r < 0)
		return r;
	added = &pairing->replacements->items[pairing->replacements->count - 1];
	added->owner = owner;
	added->is_moved = is_moved;
	added->is_renamed = old && new &&is_renamed(old, new);
	return 0;
}

/* Whoever had a jar only through what a package depended on has it no more. */
static int list_out_of_reach(struct replacements *replacements, struct packages *packages,
			     const struct package *package)
{
	_cleanup_free_ uint8_t *lost = packages_distances(packages, package, SIDE_BEFORE);
	_cleanup_free_ uint8_t *after = packages_distances(packages, package, SIDE_AFTER);

	if (!lost || !after)
		return -ENOMEM;
	/* Those that depend on the package see nothing that it only suggests. */
	for (size_t i = 0; i < packages->all.count; i++)
		if (after[i] == DISTANCE_OWN || after[i] == DISTANCE_DEPENDS || after[i] == lost[i])
			lost[i] = DISTANCE_UNDECLARED;
	return packages_list_jars(packages, lost, &(struct table){ 0 },
				  &replacements->out_of_reach);
}

int replacements_of_uploads(struct replacements *replacements, struct libraries *libraries,
			    const struct packages *uploads, const struct file_tree *tree)
{
	_cleanup_(pairing_release) struct pairing pairing = {
		replacements, uploads, libraries_of(libraries->ctx, NULL, libraries->jdk),
		.old.libraries = libraries, .new.libraries = &pairing.after
	};
	struct packages *packages = libraries->packages;
	int r = packages_upload(packages, uploads);

	replacements->uploads = uploads;
	replacements->gone.below = libraries->root->tree;
	replacements->uploaded = (struct file_tree){ tree->nodes, &replacements->gone };
	replacements->root = *libraries->root;
	replacements->root.tree = &replacements->uploaded;
	pairing.after.root = &replacements->root;
	if (r < 0 || list_paths(&pairing, packages) < 0 || list_paths(&pairing, uploads) < 0)
		return -ENOMEM;
	strings_sort(&pairing.paths);
	r = pair_by_path(&pairing, false);
	if (r >= 0)
		r = pair_by_path(&pairing, true);
	if (r >= 0)
		r = pair_by_content(&pairing);
	if (r >= 0)
		r = mark_moved(&pairing);
	for (size_t i = 0; r >= 0 && i < pairing.old.files.count; i++)
		r = add_replacement(&pairing, pairing.old.files.items[i],
				    pairing.old.files.items[i]->partner);
	for (size_t i = 0; r >= 0 && i < pairing.new.files.count; i++)
		if (!pairing.new.files.items[i]->partner)
			r = add_replacement(&pairing, NULL, pairing.new.files.items[i]);
	for (size_t i = 0; r >= 0 && i < packages->all.count; i++)
		if (packages->all.items[i]->successor)
			r = list_out_of_reach(replacements, packages, packages->all.items[i]);
	return r;
}
