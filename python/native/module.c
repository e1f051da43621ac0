/* ways._native: models and messages. It is as thin as it can be; ways/_native.pyi gives the signatures. */
#include "session.h"

static PyObject *keep_if(bool done, PyObject *capsule) {
    if (!done)
        Py_DECREF(capsule);
    return done ? capsule : NULL;
}

static PyObject *parse(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *report, *capsule;
    const char *name, *bytes;
    Py_ssize_t size;
    session *self;
    if (!PyArg_ParseTuple(arguments, "Osy#", &report, &name, &bytes, &size) ||
        !(capsule = session_new(report, &self)))
        return NULL;
    session_begin(self);
    return keep_if(session_end(self, ways_model_parse(self->ctx, &self->model, name, bytes, (size_t)size)),
                   capsule);
}

static PyObject *by(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule;
    const char *statistic;
    session *plain, *self;
    if (!PyArg_ParseTuple(arguments, "O&s", session_of, &plain, &statistic) ||
        !(capsule = session_new(plain->report, &self)))
        return NULL;
    session_begin(self);
    return keep_if(session_end(self, ways_model_by(self->ctx, &self->model, plain->model, statistic)),
                   capsule);
}

/* Each query has a context of its own, so that threads share nothing but the model. */
static PyObject *query(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *parent, *report, *capsule;
    session *owner, *self;
    if (!PyArg_ParseTuple(arguments, "OO", &parent, &report) || !session_of(parent, &owner) ||
        !(capsule = session_new(report, &self)))
        return NULL;
    Py_INCREF(parent);
    self->parent = parent;
    return keep_if(session_check(self, ways_query_new(self->ctx, &self->query, owner->model)), capsule);
}

static void add_parameter(void *list, const ways_parameter *described) {
    PyObject *row =
        PyErr_Occurred()
            ? NULL
            : Py_BuildValue("sin(zz)NNN", described->name, (int)described->holds,
                            (Py_ssize_t)described->dimensions, described->sizes[0], described->sizes[1],
                            PyBool_FromLong(described->has_default), PyBool_FromLong(described->ragged),
                            PyBool_FromLong(described->one_way));
    if (row)
        PyList_Append(list, row);
    Py_XDECREF(row);
}

static PyObject *parameters(PyObject *Py_UNUSED(module), PyObject *capsule) {
    session *self;
    PyObject *list = session_of(capsule, &self) ? PyList_New(0) : NULL;
    if (!list)
        return NULL;
    ways_model_parameters(self->model, add_parameter, list);
    return keep_if(!PyErr_Occurred(), list);
}

static PyObject *builtin_name(PyObject *Py_UNUSED(module), PyObject *index) {
    size_t number = PyLong_AsSize_t(index);
    return PyErr_Occurred() ? NULL : Py_BuildValue("z", ways_builtin_name(number));
}

static PyObject *builtin_text(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *report, *capsule;
    const char *name, *content;
    session *self;
    if (!PyArg_ParseTuple(arguments, "Os", &report, &name) || !(capsule = session_new(report, &self)))
        return NULL;
    bool found = session_check(self, ways_builtin_text(self->ctx, name, &content));
    Py_DECREF(capsule);
    return found ? PyBytes_FromString(content) : NULL;
}

static PyObject *part_of(const char *message, ways_part part) {
    size_t size = 0;
    const char *found = ways_message_part(message, part, &size);
    return string_of(found, size);
}

static PyObject *message_parts(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *message;
    if (!PyArg_ParseTuple(arguments, "s", &message))
        return NULL;
    return Py_BuildValue("NNLLNN", part_of(message, WAYS_PART_MESSAGE), part_of(message, WAYS_PART_FILE),
                         (long long)ways_message_line(message), (long long)ways_message_column(message),
                         part_of(message, WAYS_PART_EXCERPT), part_of(message, WAYS_PART_HINT));
}

static PyMethodDef model_functions[] = {{"parse", parse, METH_VARARGS, NULL},
                                        {"by", by, METH_VARARGS, NULL},
                                        {"query", query, METH_VARARGS, NULL},
                                        {"parameters", parameters, METH_O, NULL},
                                        {"builtin_name", builtin_name, METH_O, NULL},
                                        {"builtin_text", builtin_text, METH_VARARGS, NULL},
                                        {"message_parts", message_parts, METH_VARARGS, NULL},
                                        {NULL, NULL, 0, NULL}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "ways._native",
                                 .m_methods = model_functions};

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void) {
    PyObject *module = PyModule_Create(&definition);
    if (!module)
        return NULL;
    return keep_if(PyModule_AddFunctions(module, setting_functions) == 0 &&
                       PyModule_AddFunctions(module, question_functions) == 0 &&
                       PyModule_AddFunctions(module, outcome_functions) == 0 &&
                       PyModule_AddStringConstant(module, "version", ways_version()) == 0,
                   module);
}
