;; Scores bit sketches against a query. JavaScript has no population count, and is several times slower at this.
;; After a change, run `npm run generate`.
(module
  (import "host" "memory" (memory 1))

  ;; At address 0, the query has four 64-bit words for each word of a sketch: its signs, then the three bits of
  ;; its magnitudes. A sketch's distance is the sum of the magnitudes where the signs differ.
  (func (export "scan") (param $sketch i32) (param $width i32) (param $count i32) (param $out i32)
    (local $query i32) (local $end i32) (local $differs i64) (local $distance i64)
    (loop $sketches
      (local.set $query (i32.const 0))
      (local.set $distance (i64.const 0))
      (local.set $end (i32.add (local.get $sketch) (local.get $width)))
      (loop $words
        (local.set $differs (i64.xor (i64.load (local.get $sketch)) (i64.load (local.get $query))))
        (local.set $distance
          (i64.add
            (i64.add
              (local.get $distance)
              (i64.popcnt (i64.and (local.get $differs) (i64.load offset=8 (local.get $query)))))
            (i64.add
              (i64.shl (i64.popcnt (i64.and (local.get $differs) (i64.load offset=16 (local.get $query)))) (i64.const 1))
              (i64.shl (i64.popcnt (i64.and (local.get $differs) (i64.load offset=24 (local.get $query)))) (i64.const 2)))))
        (local.set $query (i32.add (local.get $query) (i32.const 32)))
        (br_if $words (i32.lt_u (local.tee $sketch (i32.add (local.get $sketch) (i32.const 8))) (local.get $end))))
      (i64.store16 (local.get $out) (local.get $distance))
      (local.set $out (i32.add (local.get $out) (i32.const 2)))
      (br_if $sketches (local.tee $count (i32.sub (local.get $count) (i32.const 1)))))))
