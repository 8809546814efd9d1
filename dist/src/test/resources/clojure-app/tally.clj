(ns tally
  "Counts three words in storm-clojure's DSL, over two workers, and prints each count and ack."
  (:import [org.apache.storm StormSubmitter])
  (:use [org.apache.storm clojure config]))

(defn say [& words]
  (.println System/out (apply str (interpose " " words))))

(defspout words ["word"] [conf context collector]
  (let [unsent (atom (map-indexed vector ["ash" "elm" "ash"]))]
    (spout
      (nextTuple []
        (when-let [[id word] (first @unsent)]
          (swap! unsent rest)
          (emit-spout! collector [word] :id id)))
      (ack [id]
        (say "acked" id)))))

(defbolt counts [] {:prepare true} [conf context collector]
  (let [seen (atom {})]
    (bolt
      (execute [tuple]
        (let [word (:word tuple)]
          (say "counted" word (get (swap! seen update word (fnil inc 0)) word))
          (ack! collector tuple))))))

(defn -main []
  (StormSubmitter/submitTopology
    "tally"
    {TOPOLOGY-WORKERS 2}
    (topology
      {"words" (spout-spec words)}
      {"counts" (bolt-spec {"words" ["word"]} counts :p 2)})))
