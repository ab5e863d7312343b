/* libllspv translates LLVM IR to SPIR-V and back. See docs/reference/c-library.md.
 *
 * Any number of threads may call these functions at once. None of them prints, exits or reads a file. */
#ifndef LLSPV_H
#define LLSPV_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum llspv_status {
  LLSPV_OK = 0,
  LLSPV_FAILED = 1, /* the last diagnostic is the error */
  LLSPV_CANCELLED = 2
} llspv_status;

typedef enum llspv_verdict {
  LLSPV_NO_VERDICT = 0, /* the call was no check, or did not finish */
  LLSPV_IDENTICAL = 1,
  LLSPV_EQUIVALENT = 2,
  LLSPV_UNPROVEN = 3,
  LLSPV_DIFFERENT = 4
} llspv_verdict;

/* An error or a warning. No string is NULL; one that does not apply is empty. */
typedef struct llspv_diagnostic {
  const char *kind;     /* such as "needs-extension" */
  const char *code;     /* which problem it is; docs/reference/errors.md lists them */
  const char *function; /* that holds the place */
  const char *cause;    /* for people; its words may change */
  const char *hint;     /* the way out */
  const char *text;     /* the place, the cause and the hint, ready to print */
  int64_t offset;       /* in bytes from the start of the input, or -1 */
  int32_t line, column; /* from 1, for text input; else 0 */
  int32_t is_warning;
} llspv_diagnostic;

/* What a call made. Only the library makes one, so later releases may add members at the end. */
typedef struct llspv_result {
  llspv_status status;
  llspv_verdict verdict;
  const void *data; /* NULL unless the status is LLSPV_OK; aligned for words, and followed by a zero byte */
  size_t size;      /* in bytes, without that zero */
  const llspv_diagnostic *diagnostics;
  size_t diagnostic_count;
} llspv_result;

/* A way to stop calls from another thread. */
typedef struct llspv_canceller llspv_canceller;

/* In these three, flags are those of the llspv command, one to a string, with NULL after the last.
 * flags and canceller may be NULL. The library keeps no pointer to the arguments. The result is never NULL. */

/* Turns LLVM IR, as text or bitcode, into SPIR-V. */
llspv_result *llspv_translate(const void *input, size_t size, const char *const *flags, llspv_canceller *canceller);
/* Turns SPIR-V into LLVM IR. */
llspv_result *llspv_reverse(const void *input, size_t size, const char *const *flags, llspv_canceller *canceller);
/* Takes LLVM IR to SPIR-V and back, and gives a verdict. The data is the report, in JSON. */
llspv_result *llspv_check(const void *input, size_t size, const char *const *flags, llspv_canceller *canceller);

/* Frees a result and all that it points to. It takes NULL. */
void llspv_free(llspv_result *result);

llspv_canceller *llspv_canceller_new(void);
/* Soon ends each call that has this canceller, and each later one. It is not for signal handlers. It takes NULL. */
void llspv_cancel(llspv_canceller *canceller);
/* Frees a canceller that no call is using. It takes NULL. */
void llspv_canceller_free(llspv_canceller *canceller);

#ifdef __cplusplus
}
#endif

#endif
