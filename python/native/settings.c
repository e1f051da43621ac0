/* A query's values and options. Python has checked that each number fits. */
#include "session.h"

#include <string.h>

static PyObject *settled(session *self, ways_status status) {
    return session_check(self, status) ? Py_BuildValue("") : NULL;
}

static PyObject *set_integer(PyObject *Py_UNUSED(module), PyObject *arguments) {
    session *self;
    const char *name;
    long long number;
    if (!PyArg_ParseTuple(arguments, "O&sL", session_of, &self, &name, &number))
        return NULL;
    return settled(self, ways_query_set_integer(self->query, name, number));
}

static PyObject *set_typed(PyObject *Py_UNUSED(module), PyObject *arguments) {
    session *self;
    const char *name, *typed;
    if (!PyArg_ParseTuple(arguments, "O&ss", session_of, &self, &name, &typed))
        return NULL;
    return settled(self, ways_query_set(self->query, name, typed));
}

/* The bytes are the numerators, and then perhaps the denominators, in the machine's own form. */
static PyObject *set_numbers(PyObject *Py_UNUSED(module), PyObject *arguments) {
    session *self;
    const char *name, *bytes;
    Py_ssize_t size, rows, columns;
    if (!PyArg_ParseTuple(arguments, "O&sy#nn", session_of, &self, &name, &bytes, &size, &rows, &columns))
        return NULL;
    int64_t *numbers = PyMem_Malloc((size_t)size); /* bytes need not be aligned */
    if (!numbers)
        return PyErr_NoMemory();
    memcpy(numbers, bytes, (size_t)size);
    size_t count = (size_t)(rows * columns);
    ways_status status =
        (size_t)size > count * sizeof *numbers
            ? ways_query_set_fractions(self->query, name, numbers, numbers + count, (size_t)rows,
                                       (size_t)columns)
            : ways_query_set_array(self->query, name, numbers, (size_t)rows, (size_t)columns);
    PyMem_Free(numbers);
    return settled(self, status);
}

static PyObject *set_strings(PyObject *Py_UNUSED(module), PyObject *arguments) {
    session *self;
    PyObject *tuple;
    const char *name, **strings;
    size_t count;
    if (!PyArg_ParseTuple(arguments, "O&sO", session_of, &self, &name, &tuple) ||
        !(strings = strings_of(tuple, &count)))
        return NULL;
    ways_status status = ways_query_set_strings(self->query, name, strings, count);
    PyMem_Free(strings);
    return settled(self, status);
}

static PyObject *set_input(PyObject *Py_UNUSED(module), PyObject *arguments) {
    session *self;
    PyObject *bytes;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "O&sS", session_of, &self, &name, &bytes))
        return NULL;
    Py_INCREF(bytes);
    Py_DecRef(self->input);
    self->input = bytes;
    return settled(
        self, ways_query_set_input(self->query, name, PyBytes_AsString(bytes), (size_t)PyBytes_Size(bytes)));
}

static PyObject *set_number_option(PyObject *Py_UNUSED(module), PyObject *arguments) {
    session *self;
    const char *option;
    long long number;
    if (!PyArg_ParseTuple(arguments, "O&sL", session_of, &self, &option, &number))
        return NULL;
    if (strcmp(option, "mod") == 0)
        return settled(self, ways_query_set_modulus(self->query, (uint64_t)number));
    if (strcmp(option, "digits") == 0)
        return settled(self, ways_query_set_digits(self->query, number));
    if (strcmp(option, "offset") == 0)
        return settled(self, ways_query_set_offset(self->query, number));
    if (strcmp(option, "threads") == 0)
        ways_set_threads(self->ctx, number < INT_MAX ? (int)number : INT_MAX);
    else
        ways_set_memory_limit(self->ctx, (size_t)number);
    Py_RETURN_NONE;
}

static PyObject *set_method(PyObject *Py_UNUSED(module), PyObject *arguments) {
    session *self;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "O&s", session_of, &self, &name))
        return NULL;
    return settled(self, ways_query_set_method(self->query, name));
}

static PyObject *set_checkpoint(PyObject *Py_UNUSED(module), PyObject *arguments) {
    session *self;
    const char *folder;
    double seconds;
    if (!PyArg_ParseTuple(arguments, "O&yd", session_of, &self, &folder, &seconds))
        return NULL;
    return settled(self, ways_query_set_checkpoint(self->query, folder, seconds));
}

static PyObject *set_timeout(PyObject *Py_UNUSED(module), PyObject *arguments) {
    session *self;
    double seconds;
    if (!PyArg_ParseTuple(arguments, "O&d", session_of, &self, &seconds))
        return NULL;
    self->timeout = seconds;
    Py_RETURN_NONE;
}

static PyObject *set_progress(PyObject *Py_UNUSED(module), PyObject *arguments) {
    session *self;
    PyObject *progress;
    if (!PyArg_ParseTuple(arguments, "O&O", session_of, &self, &progress))
        return NULL;
    session_watch(self, progress);
    Py_RETURN_NONE;
}

PyMethodDef setting_functions[] = {{"set_integer", set_integer, METH_VARARGS, NULL},
                                   {"set_typed", set_typed, METH_VARARGS, NULL},
                                   {"set_numbers", set_numbers, METH_VARARGS, NULL},
                                   {"set_strings", set_strings, METH_VARARGS, NULL},
                                   {"set_input", set_input, METH_VARARGS, NULL},
                                   {"set_number_option", set_number_option, METH_VARARGS, NULL},
                                   {"set_method", set_method, METH_VARARGS, NULL},
                                   {"set_checkpoint", set_checkpoint, METH_VARARGS, NULL},
                                   {"set_timeout", set_timeout, METH_VARARGS, NULL},
                                   {"set_progress", set_progress, METH_VARARGS, NULL},
                                   {NULL, NULL, 0, NULL}};
