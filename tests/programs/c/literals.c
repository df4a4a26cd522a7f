// Numbers are rounded once, to their own type; strings are joined and encoded.
#include <stdio.h>

#define DUMP(string)                                                                             \
  do {                                                                                           \
    const unsigned mask = sizeof *string == 1 ? 0xFF : -1;                                       \
    for (size_t i = 0; i < sizeof string / sizeof *string; i++) printf("%x ", string[i] & mask); \
    printf("in units of %d\n", (int)sizeof *string);                                             \
  } while (0)

int main(void) <%
  printf("%a %a\n", 1.00000005960464477539062500001f, (float)1.00000005960464477539062500001);
  printf("%a %a %a %a\n", 0x1.8p-1074, 0.1, .5e1, 0x.8p1f);
  printf("%d %d\n", 0.1L == 1.0L / 10, (0.1L == 0.1) == (sizeof 0.1L == sizeof 0.1));
  printf("%d %d %d %d %d\n", 017, 0x1F, 0b101, '\n', '\x41');
  printf("%llu %d\n", 18446744073709551615u, (int)sizeof 2147483648);

  DUMP((u8"é" "z"));
  DUMP(("a" u"\U0001F600"));
  DUMP((U"é" "\x100"));
  DUMP((L"a\0b"));
  char exact<:3:> = "abc";
  printf("%.3s %d\n", exact, "abc"[3]);
  printf("%s %s %d\n", __func__, __FUNCTION__, (int)sizeof __PRETTY_FUNCTION__);
  return 0;
%>
