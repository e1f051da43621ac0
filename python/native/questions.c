/* Answers, formulas and texts. */
#include "session.h"

#include <string.h>

/* Its kind, numerator, denominator and text. Only a decimal and `otherwise` need the text. */
static PyObject *value_parts(ways_value *answer, const char *printed) {
    return Py_BuildValue("iNNz", (int)ways_value_kind_of(answer), integer_of(ways_value_numerator(answer)),
                         integer_of(ways_value_denominator(answer)), printed);
}

static ways_status text_if_needed(ways_value *answer, const char **printed) {
    ways_value_kind kind = ways_value_kind_of(answer);
    *printed = NULL;
    return kind == WAYS_VALUE_DECIMAL || kind == WAYS_VALUE_NONE ? ways_value_text(answer, printed) : WAYS_OK;
}

static PyObject *answer_once(PyObject *Py_UNUSED(module), PyObject *arguments) {
    session *self;
    int question;
    if (!PyArg_ParseTuple(arguments, "O&i", session_of, &self, &question))
        return NULL;
    ways_value *found = NULL;
    const char *printed = NULL;
    session_begin(self);
    ways_status status = ways_answer(self->query, (ways_question)question, &found);
    if (status == WAYS_OK)
        status = text_if_needed(found, &printed);
    PyObject *parts = session_end(self, status) ? value_parts(found, printed) : NULL;
    ways_value_free(found);
    return parts;
}

static PyObject *hand_over_term(const session *self, const ways_term *term, const char *printed) {
    PyObject *values = PyTuple_New((Py_ssize_t)term->ranges);
    for (size_t k = 0; values && k < term->ranges; k++) {
        PyObject *number = PyLong_FromLongLong(term->values[k]);
        if (!number || PyTuple_SetItem(values, (Py_ssize_t)k, number) < 0)
            Py_CLEAR(values);
    }
    if (!values)
        return NULL;
    return PyObject_CallFunction(self->receiver, "LNNNz", (long long)term->case_number, values,
                                 term->statistic ? PyLong_FromLongLong(*term->statistic) : Py_BuildValue(""),
                                 value_parts(term->value, printed), term->outcome);
}

static bool on_term(void *user, const ways_term *term) {
    const char *printed;
    return text_if_needed(term->value, &printed) == WAYS_OK && session_enter(user) &&
           session_leave(user, hand_over_term(user, term, printed));
}

static PyObject *answer_each(PyObject *Py_UNUSED(module), PyObject *arguments) {
    session *self;
    int question;
    PyObject *receiver;
    if (!PyArg_ParseTuple(arguments, "O&iO", session_of, &self, &question, &receiver))
        return NULL;
    self->receiver = receiver;
    session_begin(self);
    ways_status status = ways_answer_each(self->query, (ways_question)question, on_term, self);
    return session_end(self, status) ? Py_BuildValue("") : NULL;
}

static PyObject *write_text(PyObject *Py_UNUSED(module), PyObject *arguments) {
    session *self;
    const char *what, *format;
    PyObject *receiver;
    if (!PyArg_ParseTuple(arguments, "O&ssY", session_of, &self, &what, &format, &receiver))
        return NULL;
    self->receiver = receiver;
    session_begin(self);
    ways_status status =
        (strcmp(what, "formula") == 0   ? ways_write_formula
         : strcmp(what, "program") == 0 ? ways_write_program
                                        : ways_write_explanation)(self->query, format, session_write, self);
    return session_end(self, status) ? Py_BuildValue("") : NULL;
}

static PyObject *write_samples(PyObject *Py_UNUSED(module), PyObject *arguments) {
    session *self;
    unsigned long long seed, draws;
    PyObject *receiver;
    if (!PyArg_ParseTuple(arguments, "O&KKY", session_of, &self, &seed, &draws, &receiver))
        return NULL;
    self->receiver = receiver;
    session_begin(self);
    ways_status status = ways_write_samples(self->query, seed, draws, "text", session_write, self);
    return session_end(self, status) ? Py_BuildValue("") : NULL;
}

/* Gives the first n that fails, or None with the proof's JSON. A false claim is cheap to try twice. */
static PyObject *prove(PyObject *Py_UNUSED(module), PyObject *arguments) {
    session *self;
    const char *claim;
    PyObject *receiver;
    if (!PyArg_ParseTuple(arguments, "O&sY", session_of, &self, &claim, &receiver))
        return NULL;
    int64_t failing = 0;
    self->receiver = receiver;
    session_begin(self);
    ways_status status = ways_write_proof(self->query, claim, strlen(claim), "json", session_write, self);
    if (status == WAYS_REJECTED)
        status = ways_prove(self->query, claim, strlen(claim), &failing);
    if (!session_end(self, status == WAYS_REJECTED ? WAYS_OK : status))
        return NULL;
    return status == WAYS_REJECTED ? PyLong_FromLongLong(failing) : Py_BuildValue("");
}

/* The divisor, and then the coefficients. */
static PyObject *polynomial_parts(const ways_formula *found, size_t residue) {
    PyObject *list = PyList_New(0);
    mpz_srcptr next = ways_formula_divisor(found, residue);
    for (size_t power = 0; list && next; next = ways_formula_polynomial(found, residue, power++)) {
        PyObject *number = integer_of(next);
        if (!number || PyList_Append(list, number) < 0)
            Py_CLEAR(list);
        Py_XDECREF(number);
    }
    return list;
}

static PyObject *polynomials(PyObject *Py_UNUSED(module), PyObject *capsule) {
    session *self;
    if (!session_of(capsule, &self))
        return NULL;
    ways_formula *found = NULL;
    session_begin(self);
    ways_status status = ways_formula_new(self->query, &found);
    if (status == WAYS_OK)
        status = ways_formula_factorise(found);
    PyObject *list = session_end(self, status) ? PyList_New(0) : NULL;
    for (size_t residue = 0; list && ways_formula_divisor(found, residue); residue++) {
        PyObject *parts = polynomial_parts(found, residue);
        if (!parts || PyList_Append(list, parts) < 0)
            Py_CLEAR(list);
        Py_XDECREF(parts);
    }
    ways_formula_free(found);
    return list;
}

PyMethodDef question_functions[] = {{"answer_once", answer_once, METH_VARARGS, NULL},
                                    {"answer_each", answer_each, METH_VARARGS, NULL},
                                    {"write_text", write_text, METH_VARARGS, NULL},
                                    {"write_samples", write_samples, METH_VARARGS, NULL},
                                    {"prove", prove, METH_VARARGS, NULL},
                                    {"polynomials", polynomials, METH_O, NULL},
                                    {NULL, NULL, 0, NULL}};
