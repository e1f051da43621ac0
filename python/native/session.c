#include "session.h"

#include <string.h>
#include <time.h>

/* Taking the GIL from a busy thread costs 5 ms, so this keeps the loss to a tenth. */
static const double SECONDS_BETWEEN_SIGNALS = 0.05;
static const char CAPSULE_NAME[] = "ways.session";

static double now(void) {
    struct timespec read;
    clock_gettime(CLOCK_MONOTONIC, &read);
    return (double)read.tv_sec + 1e-9 * (double)read.tv_nsec;
}

bool session_enter(session *self) {
    if (!self->raised && self->thread)
        PyEval_RestoreThread(self->thread);
    return !self->raised;
}

bool session_leave(session *self, PyObject *result) {
    self->raised = !result;
    Py_XDECREF(result);
    if (self->thread)
        self->thread = PyEval_SaveThread();
    return !self->raised;
}

static PyObject *report_message(const session *self, ways_status status, const char *message) {
    return PyObject_CallFunction(self->report, "iN", (int)status, string_of(message, strlen(message)));
}

static void on_warning(void *user, const char *message) {
    if (session_enter(user))
        session_leave(user, report_message(user, WAYS_OK, message));
}

static void on_progress(void *user, const ways_progress *told) {
    session *self = user;
    if (session_enter(self))
        session_leave(self, PyObject_CallFunction(self->progress, "sdn", told->phase, told->fraction,
                                                  (Py_ssize_t)told->bytes));
}

static bool should_cancel(void *user) {
    session *self = user;
    if (now() >= self->next_signals && session_enter(self)) {
        session_leave(self, PyErr_CheckSignals() < 0 ? NULL : Py_BuildValue(""));
        self->next_signals = now() + SECONDS_BETWEEN_SIGNALS;
    }
    return self->raised;
}

bool session_write(void *user, const char *bytes, size_t size) {
    session *self = user;
    return session_enter(self) &&
           session_leave(self, PyObject_CallMethod(self->receiver, "extend", "y#", bytes, (Py_ssize_t)size));
}

static void session_free(session *self) {
    ways_outcomes_free(self->outcomes);
    ways_query_free(self->query);
    ways_model_free(self->model);
    ways_context_free(self->ctx);
    Py_DecRef(self->report);
    Py_DecRef(self->progress);
    Py_DecRef(self->parent);
    Py_DecRef(self->input);
    PyMem_Free(self);
}

static void free_capsule(PyObject *capsule) {
    session_free(PyCapsule_GetPointer(capsule, CAPSULE_NAME));
}

PyObject *session_new(PyObject *report, session **made) {
    session *self = PyMem_Malloc(sizeof *self);
    if (!self)
        return PyErr_NoMemory();
    Py_INCREF(report);
    *self = (session){ways_context_new(), .report = report};
    PyObject *capsule = self->ctx ? PyCapsule_New(self, CAPSULE_NAME, free_capsule) : PyErr_NoMemory();
    if (!capsule) {
        session_free(self);
        return NULL;
    }
    ways_on_warning(self->ctx, on_warning, self);
    ways_on_cancel(self->ctx, should_cancel, self);
    *made = self;
    return capsule;
}

int session_of(PyObject *capsule, void *found) {
    session *self = *(session **)found = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
    if (self && self->busy)
        PyErr_SetString(PyExc_RuntimeError, "a callback cannot use the outcomes that are being worked on");
    return self && !self->busy;
}

void session_watch(session *self, PyObject *progress) {
    Py_INCREF(progress);
    Py_DecRef(self->progress);
    self->progress = progress;
    ways_on_progress(self->ctx, progress == Py_None ? NULL : on_progress, self);
}

void session_begin(session *self) {
    ways_set_time_limit(self->ctx, self->timeout);
    self->next_signals = now() + SECONDS_BETWEEN_SIGNALS;
    self->busy = true;
    self->thread = PyEval_SaveThread();
}

bool session_end(session *self, ways_status status) {
    PyEval_RestoreThread(self->thread);
    self->thread = NULL;
    self->busy = false;
    if (self->raised || status == WAYS_LIMIT) { /* work that was cut short may have spoiled them */
        ways_outcomes_free(self->outcomes);
        self->outcomes = NULL;
    }
    return session_check(self, status);
}

bool session_check(session *self, ways_status status) {
    bool raised = self->raised;
    self->raised = false;
    if (raised || status == WAYS_OK)
        return !raised;
    PyObject *error = report_message(self, status, ways_message(self->ctx));
    if (error)
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    return false;
}

/* By hexadecimal, which is linear, and which Python does not limit as it does decimal. */
PyObject *integer_of(mpz_srcptr number) {
    char *digits = PyMem_Malloc(mpz_sizeinbase(number, 16) + 2);
    PyObject *made = digits ? PyLong_FromString(mpz_get_str(digits, 16, number), NULL, 16) : PyErr_NoMemory();
    PyMem_Free(digits);
    return made;
}

PyObject *string_of(const char *bytes, size_t size) {
    return bytes ? PyUnicode_DecodeUTF8(bytes, (Py_ssize_t)size, "replace") : Py_BuildValue("");
}

const char **strings_of(PyObject *tuple, size_t *count) {
    Py_ssize_t size = PyTuple_Size(tuple);
    if (size < 0)
        return NULL;
    char **strings = PyMem_Malloc((size_t)size * sizeof *strings);
    if (!strings)
        PyErr_NoMemory();
    for (Py_ssize_t k = 0; strings && k < size; k++)
        if (PyBytes_AsStringAndSize(PyTuple_GetItem(tuple, k), &strings[k], NULL) < 0) {
            PyMem_Free(strings);
            return NULL;
        }
    *count = (size_t)size;
    return (const char **)strings;
}
