/* cmd.exe gives single quotes no meaning: it parts the text between them at spaces, and passes them on. */
#pragma once

/* Looks for such quotes, before the words are changed. */
void quotes_look(int count, char **words);

/* Gives the failure a hint about them, if they are its likely cause. */
void quotes_explain_failure(void);
