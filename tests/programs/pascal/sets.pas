program sets(output);
type
  day = (mon, tue, wed, thu, fri, sat, sun);
  bytes = set of 0..255;
var
  a, b: bytes; week: set of day; small: set of 3..9; letters: packed set of char;
  i, low, high: integer; c: char;

procedure show(s: bytes);
var i: integer;
begin
  write('[');
  for i := 0 to 255 do if i in s then write(' ', i:1);
  writeln(' ]')
end;

begin
  low := 62; high := 66;
  a := [0, low..high, 127, 128, 255];
  b := [high..low, 64, high * 3, 255];
  show(a); show(b); show(a + b); show(a - b); show(a * b); show([]);
  writeln(a = b, a <> b:6, a * b <= a:6, a >= [63..65]:6, a >= [61..65]:6, [] <= b:6);
  small := [3, 9] + a * [0..9] - [0];
  show(small);
  for i := -2 to 2 do write(i * 128 in a:6, i in [-1, 2]:6);
  writeln;
  week := [mon..sun] - [sat, sun];
  writeln(fri in week, succ(fri) in week:6, week = [mon..fri]:6);
  letters := ['a'..'e', 'x'];
  for c := 'A' to 'z' do if (c in letters) or (c in ['Q', 'Z']) then write(c);
  writeln
end.
