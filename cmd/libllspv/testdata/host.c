/* host FILE...: checks the library's promises, and then takes each file there and back from eight threads.
 * Thread N writes FILE.N.spv and FILE.N.bc. It prints nothing unless a check fails. */
#include <llspv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define CHECK(condition) \
  do { \
    if (!(condition)) { \
      fprintf(stderr, "line %d: %s\n", __LINE__, #condition); \
      exit(1); \
    } \
  } while (0)

#define TRIPLE "target triple = \"spir64-unknown-unknown\"\n"
#define FLAGS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { THREADS = 8 };

static const char plain[] = TRIPLE "define spir_func i32 @f(i32 %x) {\n  ret i32 %x\n}\n";
static const char weak[] = TRIPLE "define weak spir_func void @f() {\n  ret void\n}\n";
static const char dynamic[] = TRIPLE "define spir_func void @f(i32 %n) {\n  %p = alloca i32, i32 %n\n  ret void\n}\n";

static llspv_result *translate(const char *text, const char *const *flags) {
  return llspv_translate(text, strlen(text), flags, NULL);
}

static void expect_error(llspv_result *result, const char *kind) {
  CHECK(result->status == LLSPV_FAILED && result->data == NULL && result->diagnostic_count == 1);
  CHECK(strcmp(result->diagnostics[0].kind, kind) == 0 && !result->diagnostics[0].is_warning);
  llspv_free(result);
}

static void diagnostics_are_data(void) {
  llspv_result *result = translate(dynamic, NULL);
  CHECK(result->diagnostic_count == 1);
  const llspv_diagnostic *d = result->diagnostics;
  CHECK(strcmp(d->code, "dynamic-alloca") == 0 && strcmp(d->function, "f") == 0 && d->line == 3 && d->column == 3);
  CHECK(strstr(d->hint, "SPV_INTEL_variable_length_array") && strstr(d->text, "input:3:3: error: "));
  expect_error(result, "needs-extension");

  result = translate(weak, NULL);
  CHECK(result->status == LLSPV_OK && result->diagnostic_count == 1 && result->diagnostics[0].is_warning);
  llspv_free(result);

  expect_error(translate("no IR", NULL), "invalid");
  expect_error(llspv_translate(NULL, 0, NULL, NULL), "invalid");
  expect_error(llspv_reverse(plain, strlen(plain), NULL, NULL), "invalid");
  expect_error(translate(plain, FLAGS("--help")), "bad-option");
  expect_error(translate(plain, FLAGS("-o", "file")), "bad-option");
  expect_error(translate(plain, FLAGS("--spirv-ext")), "bad-option");
  expect_error(translate(plain, FLAGS("--llvm-version=3")), "bad-option");
  llspv_free(NULL);
}

static void flags_are_the_commands(void) {
  llspv_result *there = translate(dynamic, FLAGS("-spirv-ext", "+SPV_INTEL_variable_length_array", "--spirv-text"));
  CHECK(there->status == LLSPV_OK && strstr(there->data, "VariableLengthArrayINTEL"));
  llspv_result *back = llspv_reverse(there->data, there->size, FLAGS("-S"), NULL);
  CHECK(back->status == LLSPV_OK && strlen(back->data) == back->size && strstr(back->data, "alloca i32, i32 %n"));
  llspv_free(there);
  llspv_free(back);

  llspv_result *report = llspv_check(plain, strlen(plain), FLAGS("--lossless"), NULL);
  CHECK(report->verdict == LLSPV_IDENTICAL && strstr(report->data, "\"verdict\": \"identical\""));
  llspv_free(report);
}

static void *cancel_soon(void *canceller) {
  nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
  llspv_cancel(canceller);
  return NULL;
}

static void calls_can_be_cancelled(void) {
  enum { FUNCTIONS = 500000 }; /* seconds of work */
  char *text = malloc(FUNCTIONS * 64), *end = text;
  end += sprintf(end, "%s", TRIPLE);
  for (int i = 0; i < FUNCTIONS; i++) end += sprintf(end, "define spir_func void @f%d() {\nret void\n}\n", i);

  llspv_canceller *canceller = llspv_canceller_new();
  llspv_result *before = llspv_translate(plain, strlen(plain), NULL, canceller);
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, cancel_soon, canceller) == 0);
  llspv_result *during = llspv_check(text, end - text, NULL, canceller);
  pthread_join(thread, NULL);
  llspv_result *after = llspv_translate(plain, strlen(plain), NULL, canceller);
  CHECK(before->status == LLSPV_OK && during->status == LLSPV_CANCELLED && after->status == LLSPV_CANCELLED);
  llspv_free(before);
  llspv_free(during);
  llspv_free(after);
  llspv_canceller_free(canceller);
  free(text);
}

static char **files;

static void save(const llspv_result *result, const char *file, int thread, const char *suffix) {
  char name[4096];
  CHECK(result->status == LLSPV_OK);
  snprintf(name, sizeof name, "%s.%d.%s", file, thread, suffix);
  FILE *out = fopen(name, "wb");
  CHECK(out && fwrite(result->data, 1, result->size, out) == result->size && fclose(out) == 0);
}

static void *there_and_back(void *number) {
  for (char **file = files; *file; file++) {
    FILE *in = fopen(*file, "rb");
    CHECK(in && fseek(in, 0, SEEK_END) == 0);
    size_t size = ftell(in);
    char *input = malloc(size);
    rewind(in);
    CHECK(fread(input, 1, size, in) == size && fclose(in) == 0);
    llspv_result *there = llspv_translate(input, size, NULL, NULL);
    free(input);
    save(there, *file, *(int *)number, "spv");
    llspv_result *back = llspv_reverse(there->data, there->size, NULL, NULL);
    save(back, *file, *(int *)number, "bc");
    llspv_free(there);
    llspv_free(back);
  }
  return NULL;
}

int main(int argc, char **argv) {
  CHECK(argc > 1);
  diagnostics_are_data();
  flags_are_the_commands();
  calls_can_be_cancelled();

  files = argv + 1;
  pthread_t threads[THREADS];
  int numbers[THREADS];
  for (int i = 0; i < THREADS; i++) {
    numbers[i] = i;
    CHECK(pthread_create(&threads[i], NULL, there_and_back, &numbers[i]) == 0);
  }
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  return 0;
}
