{ Loops over a large array. }
program sieve(output);
const size = 2000000;
var composite: array [2..size] of boolean; round, count: integer;

function primes: integer;
var i, k, found: integer;
begin
  for i := 2 to size do composite[i] := false;
  found := 0;
  for i := 2 to size do
    if not composite[i] then begin
      found := found + 1;
      k := i + i;
      while k <= size do begin composite[k] := true; k := k + i end
    end;
  primes := found
end;

begin
  for round := 1 to 50 do count := primes;
  writeln(count:1)
end.
