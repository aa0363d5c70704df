/* The runs of an application that teach an image which classes and modules it uses. */
#pragma once

#include "image/lacks/run.h"
#include "jdk/modules.h"

/* A run that has ended as it should not. */
#define TRAINING_FAILED (-EREMOTEIO)

struct training_run {
	const struct jdk *jdk;
	const char *top;                 /* a copy of the image, in which it may write */
	const char *class_path;          /* or NULL for the program's */
	const struct strings *recording; /* options that come first */
	struct run_uses *uses; /* unless it is NULL, the run fails if the image lacks a file */
};

/* It does not log TRAINING_FAILED, which has a CAUSE. */
int training_run(const struct image_request *request, const struct program *program,
		 const struct training_run *run, struct cause *cause);

/* A zeroed one is empty. */
struct training {
	struct buffer classes; /* a class list, which names files in the run's copy */
	struct strings modules;
	struct run_uses uses;
	struct jdk whole; /* a copy of the JDK, with whatever the program adds to its runtime */
};

/* Runs the program on the whole JDK, in a copy of its files. These fail as training_run() does, and
 * this one also if the image lacks a file of the run. */
int training_learn(const struct image_request *request, const struct program *program,
		   const struct jdk_modules *jdk, struct training *training, struct cause *cause);
/* Runs it there once more, in another copy. */
int training_repeat(const struct image_request *request, const struct program *program,
		    const struct training *training, struct cause *cause);
void training_release(struct training *training);
