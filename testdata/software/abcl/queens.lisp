(defun queens (n &optional placed)
  (if (= (length placed) n) 1
      (loop for column below n
            when (loop for other in placed for distance from 1
                       never (member (abs (- column other)) (list 0 distance)))
              sum (queens n (cons column placed)))))
(defclass board () ((size :initarg :size :reader size)))
(defmethod solutions ((b board)) (queens (size b)))
(format t "~R, ~A~%" (solutions (make-instance 'board :size 7)) (handler-case (/ 1 (queens 2)) (error (e) (type-of e))))
