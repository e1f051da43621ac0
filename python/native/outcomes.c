/* A query's outcomes. Their handle keeps its counts from one call to the next. */
#include "session.h"

static ways_status begin(session *self) {
    session_begin(self);
    return self->outcomes ? WAYS_OK : ways_outcomes_new(self->query, &self->outcomes);
}

static PyObject *end_with_text(session *self, ways_status status, const char *found) {
    return session_end(self, status) ? Py_BuildValue("z", found) : NULL;
}

static PyObject *end_with_number(session *self, ways_status status, mpz_t number) {
    PyObject *made = session_end(self, status) ? integer_of(number) : NULL;
    mpz_clear(number);
    return made;
}

static PyObject *open_outcomes(PyObject *Py_UNUSED(module), PyObject *capsule) {
    session *self;
    return session_of(capsule, &self) ? end_with_text(self, begin(self), NULL) : NULL;
}

static PyObject *count_outcomes(PyObject *Py_UNUSED(module), PyObject *capsule) {
    session *self;
    if (!session_of(capsule, &self))
        return NULL;
    mpz_t count;
    mpz_init(count);
    ways_status status = begin(self);
    if (status == WAYS_OK)
        status = ways_outcomes_count(self->outcomes, count);
    return end_with_number(self, status, count);
}

static PyObject *next_outcome(PyObject *Py_UNUSED(module), PyObject *capsule) {
    session *self;
    if (!session_of(capsule, &self))
        return NULL;
    const char *found = NULL;
    ways_status status = begin(self);
    if (status == WAYS_OK)
        status = ways_outcomes_next(self->outcomes, &found);
    return end_with_text(self, status, found);
}

static PyObject *unrank(PyObject *Py_UNUSED(module), PyObject *arguments) {
    session *self;
    const char *hexadecimal, *found = NULL;
    if (!PyArg_ParseTuple(arguments, "O&s", session_of, &self, &hexadecimal))
        return NULL;
    mpz_t number;
    mpz_init_set_str(number, hexadecimal, 16);
    ways_status status = begin(self);
    if (status == WAYS_OK)
        status = ways_outcomes_unrank(self->outcomes, number, &found);
    mpz_clear(number);
    return end_with_text(self, status, found);
}

static PyObject *draw(PyObject *Py_UNUSED(module), PyObject *arguments) {
    session *self;
    unsigned long long seed;
    if (!PyArg_ParseTuple(arguments, "O&K", session_of, &self, &seed))
        return NULL;
    const char *found = NULL;
    ways_status status = begin(self);
    if (status == WAYS_OK)
        status = ways_outcomes_sample(self->outcomes, seed, 0, &found);
    return end_with_text(self, status, found);
}

static PyObject *rank(PyObject *Py_UNUSED(module), PyObject *arguments) {
    session *self;
    const char *typed;
    if (!PyArg_ParseTuple(arguments, "O&s", session_of, &self, &typed))
        return NULL;
    mpz_t number;
    mpz_init(number);
    ways_status status = begin(self);
    if (status == WAYS_OK)
        status = ways_outcomes_rank(self->outcomes, typed, number);
    return end_with_number(self, status, number);
}

static PyObject *check(PyObject *Py_UNUSED(module), PyObject *arguments) {
    session *self;
    const char *typed;
    if (!PyArg_ParseTuple(arguments, "O&s", session_of, &self, &typed))
        return NULL;
    ways_status status = begin(self);
    if (status == WAYS_OK)
        status = ways_outcomes_check(self->outcomes, typed);
    return end_with_text(self, status, NULL);
}

static PyObject *write_outcomes(PyObject *Py_UNUSED(module), PyObject *arguments) {
    session *self;
    PyObject *tuple, *receiver;
    const char *format, **typed;
    size_t count;
    if (!PyArg_ParseTuple(arguments, "O&OsY", session_of, &self, &tuple, &format, &receiver) ||
        !(typed = strings_of(tuple, &count)))
        return NULL;
    self->receiver = receiver;
    ways_status status = begin(self);
    if (status == WAYS_OK)
        status = ways_write_outcomes(self->outcomes, typed, count, format, session_write, self);
    PyObject *result = end_with_text(self, status, NULL);
    PyMem_Free(typed);
    return result;
}

PyMethodDef outcome_functions[] = {{"open_outcomes", open_outcomes, METH_O, NULL},
                                   {"count_outcomes", count_outcomes, METH_O, NULL},
                                   {"next_outcome", next_outcome, METH_O, NULL},
                                   {"unrank", unrank, METH_VARARGS, NULL},
                                   {"draw", draw, METH_VARARGS, NULL},
                                   {"rank", rank, METH_VARARGS, NULL},
                                   {"check", check, METH_VARARGS, NULL},
                                   {"write_outcomes", write_outcomes, METH_VARARGS, NULL},
                                   {NULL, NULL, 0, NULL}};
