int count_primes(char* marks, int size) {
  int count = 0;
  for (int i = 0; i < size; i++) marks[i] = 1;
  for (int i = 2; i < size; i++) {
    if (!marks[i]) continue;
    for (int k = i + i; k < size; k += i) marks[k] = 0;
    count++;
  }
  return count;
}
