{ Quicksort with a function for its order, and heapsort of records. }
program sorting(output);
const size = 200000;
type
  item = record key, place: integer end;
  items = array [1..size] of item;
var data: items; seed, round, check: integer;

procedure shuffle;
var i: integer;
begin
  for i := 1 to size do begin
    seed := (seed * 1103 + 12347) mod 1000003;
    data[i].key := seed; data[i].place := i
  end
end;

function before(a, b: integer): boolean; begin before := a < b end;

procedure quicksort(var a: items; function less(x, y: integer): boolean);
  procedure sort(low, high: integer);
  var i, j, pivot: integer; t: item;
  begin
    i := low; j := high; pivot := a[(low + high) div 2].key;
    repeat
      while less(a[i].key, pivot) do i := i + 1;
      while less(pivot, a[j].key) do j := j - 1;
      if i <= j then begin t := a[i]; a[i] := a[j]; a[j] := t; i := i + 1; j := j - 1 end
    until i > j;
    if low < j then sort(low, j);
    if i < high then sort(i, high)
  end;
begin sort(1, size) end;

procedure heapsort(var a: items);
var last: integer; t: item;
  procedure sift(i, last: integer);
  label 1;
  var child: integer; moved: item;
  begin
    moved := a[i];
    while 2 * i <= last do begin
      child := 2 * i;
      if child < last then if a[child].key < a[child + 1].key then child := child + 1;
      if moved.key >= a[child].key then goto 1;
      a[i] := a[child]; i := child
    end;
  1: a[i] := moved
  end;
begin
  for last := size div 2 downto 1 do sift(last, size);
  for last := size downto 2 do begin t := a[1]; a[1] := a[last]; a[last] := t; sift(1, last - 1) end
end;

begin
  seed := 7; check := 0;
  for round := 1 to 10 do begin
    shuffle; quicksort(data, before); check := check + data[round * 1000].key;
    shuffle; heapsort(data); check := check + data[round * 1000].place
  end;
  writeln(check:1)
end.
