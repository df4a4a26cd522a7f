program files(output);
type pair = record key: integer; weight: real end;
var
  t: text; numbers: file of integer; pairs: array [1..2] of file of pair;
  p: pair; i, n: integer; x: real; c: char;

procedure scratch(n: integer);
var own: text; c: char;
begin
  rewrite(own); write(own, n:1);
  if n > 0 then scratch(n - 1);
  reset(own); read(own, c); write(c)
end;

begin
  rewrite(t);
  writeln(t, -12, ' 3.5e2', 'x':2);
  t^ := 'q'; put(t);
  write(t, 'no end');
  reset(t);
  read(t, i, x, c); write(i:1, x:7:1, ' "', c, '" ', t^);
  readln(t);
  while not eof(t) do begin
    if eoln(t) then write('|') else write(t^);
    get(t)
  end;
  writeln;

  rewrite(numbers);
  for i := 1 to 5 do begin numbers^ := sqr(i); put(numbers) end;
  write(numbers, 100, 200);
  reset(numbers);
  n := 0;
  while not eof(numbers) do begin read(numbers, i); n := n + i end;
  rewrite(numbers); reset(numbers);
  writeln(n:1, eof(numbers):5);

  rewrite(pairs[2]);
  for i := 1 to 3 do begin p.key := i; p.weight := i / 4; write(pairs[2], p) end;
  reset(pairs[2]); get(pairs[2]);
  with pairs[2]^ do writeln(key:1, weight:5:2);
  scratch(3);
  writeln
end.
