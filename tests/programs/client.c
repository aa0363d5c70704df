/* client PATH resolve|load NAME...: asks libjvmdb about each name from eight threads at once. */
#include <jvmdb.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum {
	THREADS = 8,
	ANY = JVMDB_JAR | JVMDB_JNI | JVMDB_GCJ | JVMDB_AOT
};

struct question {
	struct jvmdb *db;
	const char *name;
	int load;
	int kind;
	const char *file;
	void *handle;
	void *symbol;
};

static void *ask(void *data)
{
	struct question *q = data;

	q->kind = q->load ? jvmdb_load(q->db, q->name, ANY, &q->handle, &q->symbol)
			  : jvmdb_resolve(q->db, q->name, ANY, &q->file);
	return NULL;
}

static int report(struct question question)
{
	struct question each[THREADS];
	pthread_t threads[THREADS];
	int agreed = 1;

	for (int i = 0; i < THREADS; i++) {
		each[i] = question;
		pthread_create(&threads[i], NULL, ask, &each[i]);
	}
	for (int i = 0; i < THREADS; i++) {
		pthread_join(threads[i], NULL);
		agreed &= each[i].kind == each->kind && each[i].handle == each->handle &&
			  each[i].file == each->file && each[i].symbol == each->symbol;
	}
	printf("%s %d %s\n", question.name, each->kind,
	       each->symbol ? (const char *)each->symbol
	       : each->file ? each->file
			    : (each->handle ? "handle" : "-"));
	return agreed;
}

static void print_message(void *data, const char *message)
{
	fprintf(data, "logged: %s\n", message);
}

int main(int argc, char **argv)
{
	struct jvmdb *db;
	int agreed = 1;

	if (argc < 3 || jvmdb_open(argv[1][0] ? argv[1] : NULL, print_message, stderr, &db) < 0)
		return 2;
	for (int i = 3; i < argc; i++)
		agreed &= report((struct question){ db, argv[i], strcmp(argv[2], "load") == 0 });
	jvmdb_close(db);
	return !agreed;
}
