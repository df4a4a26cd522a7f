{ Text files, sets of characters and packed strings: counts the words of a file that it writes. }
program words(output);
const buckets = 8191;
type
  word = packed array [1..8] of char;
  link = ^entry;
  entry = record spelling: word; count: integer; next: link end;
var book: text; table: array [0..buckets] of link; letters: set of char; kinds, most, i: integer;

procedure compose;
var seed, i, k: integer;
begin
  rewrite(book);
  seed := 3;
  for i := 1 to 3000000 do begin
    for k := 0 to seed mod 5 do begin
      seed := (seed * 1103 + 12347) mod 1000003;
      write(book, chr(ord('a') + seed mod 7))
    end;
    if i mod 12 = 0 then writeln(book, '.', i:8) else write(book, ' ')
  end
end;

procedure count(var w: word; hash: integer);
var p: link; found: boolean;
begin
  p := table[hash]; found := false;
  while (p <> nil) and not found do
    if p^.spelling = w then found := true else p := p^.next;
  if not found then begin
    new(p); p^.spelling := w; p^.count := 0; p^.next := table[hash];
    table[hash] := p; kinds := kinds + 1
  end;
  p^.count := p^.count + 1;
  if p^.count > most then most := p^.count
end;

procedure scan;
var w: word; c: char; size, hash: integer;
begin
  reset(book);
  w := '        '; size := 0; hash := 0;
  while not eof(book) do begin
    read(book, c);
    if c in letters then begin
      size := size + 1; w[size] := c; hash := (hash * 31 + ord(c)) mod buckets
    end
    else if size > 0 then begin
      count(w, hash);
      w := '        '; size := 0; hash := 0
    end
  end
end;

begin
  letters := ['a'..'z', 'A'..'Z'];
  for i := 0 to buckets do table[i] := nil;
  kinds := 0; most := 0;
  compose; scan;
  writeln(kinds:1, ' ', most:1)
end.
