/* A context with the handles made in it, which Python holds in a capsule. The library works without the GIL,
 * and its callbacks take it back. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <ways.h>

typedef struct {
    ways_context *ctx;
    ways_model *model; /* either this, or the next two */
    ways_query *query;
    ways_outcomes *outcomes; /* made when first needed */
    PyObject *report;        /* gives the exception for a status and a message; for WAYS_OK, it warns */
    PyObject *progress, *parent, *input;
    PyObject *receiver;    /* of the terms or the text of the call in hand */
    PyThreadState *thread; /* while the GIL is given up */
    double timeout, next_signals;
    bool busy;
    bool raised; /* a callback has left an exception, so no other may run */
} session;

/* The capsule that owns it, or NULL with an exception. */
PyObject *session_new(PyObject *report, session **made);

/* A converter for "O&". It refuses a session that is in the middle of a call. */
int session_of(PyObject *capsule, void *found);

void session_watch(session *self, PyObject *progress);

/* These stand round a call that may take long. The second is session_check, once it has the GIL again. */
void session_begin(session *self);
bool session_end(session *self, ways_status status);

/* False, with an exception, if the call or one of its callbacks has failed. */
bool session_check(session *self, ways_status status);

/* These stand round a callback's use of Python, which is left out if the first is false. The second takes
 * over a result, which is NULL after an exception, and tells whether the work may go on. */
bool session_enter(session *self);
bool session_leave(session *self, PyObject *result);

/* A write callback, which extends the bytearray `receiver`. */
bool session_write(void *user, const char *bytes, size_t size);

PyObject *integer_of(mpz_srcptr number);

/* A message may have been cut within a character. */
PyObject *string_of(const char *bytes, size_t size);

/* Pointers into a tuple of bytes, for PyMem_Free; or NULL with an exception. */
const char **strings_of(PyObject *tuple, size_t *count);

extern PyMethodDef setting_functions[], question_functions[], outcome_functions[];
